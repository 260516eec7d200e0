#include "study/gclog/unified.hpp"

#include <utility>

#include "study/gclog/names.hpp"

namespace jvmsim::gclog {
namespace {

using Kind = Record::Kind;
constexpr auto npos = std::string_view::npos;

std::size_t end_of_decorators(std::string_view line) {
    std::size_t end = 0;
    while (end < line.size() && line[end] == '[') {
        const std::size_t close = line.find(']', end);
        if (close == npos) return 0;
        end = close + 1;
    }
    return end;
}

/// Where the JVM's line begins, behind a container's prefix or an application's unfinished line.
std::size_t start_of_jvm_text(std::string_view line) {
    constexpr std::size_t longest_decorator = 40;
    std::size_t start = line.find(" GC(");
    if (start == npos) start = line.find("[gc") == npos ? npos : line.find("] ", line.find("[gc"));
    if (start == npos) return npos;
    if (line[start] == ']') ++start;
    if (start == 0 || line[start - 1] != ']') return start + 1;
    while (start > 0 && line[start - 1] == ']') {
        const std::size_t open = line.rfind('[', start - 1);
        if (open == npos || start - open > longest_decorator) break;
        start = open;
    }
    return start;
}

/// The "3.051ms" that a message ends with, in nanoseconds.
Count length_in(std::string_view text) {
    while (text.ends_with(' ')) text.remove_suffix(1);
    if (!text.ends_with("ms")) return untold;
    const Count billionths = Cursor{text.substr(number_start(text, text.size() - 2))}.decimal();
    return billionths == untold ? untold : billionths / 1000;
}

/// "9->0(7)".
Change regions(Cursor text) {
    constexpr Count most = 1 << 24;
    Change change{.before = text.count(most)};
    if (text.take("->")) change.after = text.count(most);
    if (text.take("(")) change.capacity = text.count(most);
    return change;
}

/// The last size in a row of one of ZGC's tables.
Bytes last_size(std::string_view row) {
    const std::size_t unit = row.rfind("M (");
    return unit == npos ? untold : Cursor{row.substr(number_start(row, unit))}.size();
}

/// The times in "[2022-11-10T03:37:29.443-0800][0.017s][info]".
Stamp stamp_in(std::string_view decorators) {
    constexpr Count epoch_ms = 100'000'000'000;
    Stamp stamp;
    Count first_nanos = untold;
    for (Cursor text{decorators}; text.take("["); text.pass("]")) {
        if (!is_digit(text.peek())) continue;
        if (text.rest.size() > 10 && text.rest[4] == '-' && text.rest[10] == 'T') {
            if (stamp.clock_us == untold) stamp.clock_us = text.date();
            continue;
        }
        Cursor number = text;
        const Count value = number.count(unlimited / 8);
        if (is_point(number.peek())) {
            const Count nanos = text.decimal();
            if (text.take("s")) stamp.uptime_us = nanos / 1000;
        } else if (number.take("ms")) {
            Count& which = value >= epoch_ms ? stamp.clock_us : stamp.uptime_us;
            if (which == untold) which = std::min(value, Cursor::most / 16) * 1000;
        } else if (number.take("ns")) {
            // One such decorator may count from the machine's start or the JVM's. Of two, the second is the JVM's.
            if (first_nanos != untold && stamp.uptime_us == untold) stamp.uptime_us = value / 1000;
            first_nanos = value;
        }
    }
    if (!stamp.told() && first_nanos != untold) stamp.clock_us = first_nanos / 1000;
    return stamp;
}

}  // namespace

bool Unified::read(std::string_view line) {
    while (line.ends_with(' ') || line.ends_with('\t')) line.remove_suffix(1);
    const std::size_t end = end_of_decorators(line);
    decorators_ = line.substr(0, end);
    Cursor text{line.substr(end)};
    if (end > 0) text.take(" ");
    if (text.take("GC(")) {
        id_ = text.count();
        if (id_ == untold || !text.take(")")) return false;
        sure_ = true;
        return read_collection(text.spaces());
    }
    const bool tagged = decorators_.find("[gc") != npos || decorators_.find("[safepoint") != npos;
    if (!tagged) {
        const std::size_t start = start_of_jvm_text(line);
        if (start != npos && start > 0) {
            const std::string_view rest = line.substr(start);
            return start_of_jvm_text(rest) == 0 || rest.starts_with("GC(") ? read(rest) : false;
        }
    }
    const bool decorated = tagged || decorators_.find("[info") != npos || stamp_in(decorators_).told();
    if (end > 0 && !decorated && !sure_) return false;
    if (tagged) sure_ = true;
    // Without tags, a message of the JVM's cannot be told from the application's.
    return read_other(text.spaces()) || tagged || (sure_ && decorated && read_error(line) == std::nullopt);
}

bool Unified::read_collection(Cursor text) {
    if (text.rest.size() > 3 && text.rest[1] == ':') {
        // Generational ZGC: "y: ", "Y: " or "O: ".
        narrator_.jvm().generational = true;
        text.rest.remove_prefix(3);
        text.spaces();
    }
    switch (text.peek()) {
        case 'P': return text.take("Pause ") ? read_pause(text) : (read_sizes(text), true);
        case 'M':
            if (text.take("Metaspace: ")) {
                read_metaspace(text);
                break;
            }
            [[fallthrough]];
        case 'G':
            if (text.take("Garbage Collection ") || text.take("Major Collection ") || text.take("Minor Collection ")) {
                narrator_.jvm().collector = CollectorKind::zgc;
                read_cycle_end(text);
            } else if (text.take("Max Capacity: ")) {
                narrator_.jvm().most_heap = text.size();
            }
            break;
        case 'C':
            if (text.take("Concurrent cleanup")) {
                if (const std::size_t arrow = text.rest.find("->"); arrow != npos) {
                    Record record{.kind = Kind::reclaim, .id = id_, .heap = change_at(text.rest, arrow)};
                    add(record);
                }
            } else if (text.take("Concurrent Sweep ") || text.take("Concurrent Mark Cycle ") ||
                       text.take("Concurrent Cycle ")) {
                Record record{.kind = Kind::reclaim, .id = id_};
                add(record);
            } else {
                read_sizes(text);
            }
            break;
        case 'U':
            if (text.take("Using ") && text.pass(" of "))
                narrator_.jvm().workers = std::max(narrator_.jvm().workers, text.count(4096));
            break;
        case 'L':
            if (text.take("Live:")) details_.live = std::max<Bytes>(details_.live, 0) + last_size(text.rest);
            break;
        case 'R':
            if (text.take("Reclaimed:"))
                details_.reclaimed = std::max<Bytes>(details_.reclaimed, 0) + std::max<Bytes>(last_size(text.rest), 0);
            break;
        default: read_sizes(text);
    }
    return true;
}

void Unified::read_sizes(Cursor text) {
    JvmFacts& jvm = narrator_.jvm();
    Change* const in_regions = text.take("Eden regions: ")        ? &details_.eden
                               : text.take("Survivor regions: ")  ? &details_.survivors
                               : text.take("Old regions: ")       ? &details_.old
                               : text.take("Humongous regions: ") ? &details_.humongous
                                                                  : nullptr;
    if (in_regions != nullptr) {
        *in_regions = regions(text);
        details_.in_regions = true;
        jvm.collector = CollectorKind::g1;
    } else if (text.take("Archive regions: ")) {
        jvm.between_jdks(12, 20);
    } else if (text.take("To-space exhausted") || text.take("Promotion failed")) {
        details_.ran_out_of_space = true;
    } else if (text.take("Merge Heap Roots")) {
        jvm.between_jdks(14, 99);
    } else if (read_ages(text, details_, jvm)) {
        return;
    } else if (const Generation* const generation = read_generation(text, jvm);
               generation != nullptr && text.take(": ")) {
        Bytes earlier = untold;
        (generation->is == Generation::Is::young ? details_.young : details_.old) = text.change(&earlier);
        if (earlier != untold) jvm.between_jdks(14, 99);
        if (jvm.survivor_space == untold && text.pass("From: ")) text.change(&jvm.survivor_space);
    }
}

void Unified::read_metaspace(Cursor text) {
    Bytes committed = untold;
    Cursor sizes = text;
    details_.metaspace = sizes.change(&committed);
    if (details_.metaspace.told()) {
        // Before 11.0.10 or so there is one figure in brackets, and it is what is reserved.
        if (committed != untold) details_.metaspace_committed = {committed, details_.metaspace.capacity};
        details_.metaspace.capacity = untold;
        if (sizes.pass(" Class: ")) details_.class_space = sizes.change();
    } else if (const Bytes used = text.size(); used != untold && text.take(" used")) {
        details_.metaspace = {used, used};
        const std::size_t end = text.rest.find("M committed");
        if (end != npos) committed = Cursor{text.rest.substr(number_start(text.rest, end))}.size();
        details_.metaspace_committed = {committed, committed};
    }
}

Record Unified::take_details() {
    Record record = std::exchange(details_, {});
    record.id = id_;
    return record;
}

bool Unified::read_pause(Cursor text) {
    const Count nanos = length_in(text.rest);
    // Such a line announces a pause, unless its tags say that it should have ended one.
    if (nanos == untold) return text.rest.find("->") == npos && !decorators_.ends_with("[gc]");
    JvmFacts& jvm = narrator_.jvm();
    Record name{.id = id_};
    const bool has_kind = text.rest.starts_with("Young (Normal)");
    if (!read_pause_name(text, name, jvm)) return true;
    if (name.cause.starts_with("G1 ")) jvm.collector = CollectorKind::g1;
    if (has_kind) jvm.between_jdks(11, 99);
    if (name.kind == Kind::young && name.cause == cause::evacuation && !has_kind && jvm.earliest_jdk < 11)
        jvm.between_jdks(9, 11);
    if (name.cause == "Ergonomics") jvm.collector = CollectorKind::parallel;
    if (name.cause == "G1 Compaction Pause" || name.cause == cause::preventive) jvm.between_jdks(17, 99);
    if (name.cause == cause::code_cache) jvm.between_jdks(20, 99);
    // ZGC's details belong to the cycle.
    Record record = jvm.collector == CollectorKind::zgc ? name : take_details();
    record.kind = name.kind;
    record.cause = name.cause;
    record.starts_cycle = name.starts_cycle;
    record.ran_out_of_space = record.ran_out_of_space || name.ran_out_of_space;
    record.length = Duration(nanos);
    record.heap = text.change();
    add(record);
    return true;
}

void Unified::read_cycle_end(Cursor text) {
    Record name;
    read_qualifiers(text, name);
    const Change heap = text.change();
    if (!heap.told()) return;
    Record record = take_details();
    record.kind = Kind::reclaim;
    record.cause = name.cause;
    record.heap = heap;
    add(record);
}

Stamp Unified::start_of(Duration length) const {
    Stamp stamp = stamp_in(decorators_);
    for (Count* time : {&stamp.uptime_us, &stamp.clock_us}) {
        if (*time != untold) *time = std::max<Count>(*time - length / 1us, 0);
    }
    return stamp;
}

/// Up to JDK 12, a Full GC that follows a failed scavenge ends inside it, and so does CMS's scavenge inside its remark.
void Unified::add(Record& record) {
    const Stamp start = start_of(record.length);
    const bool encloses = !held_.empty() && record.is_pause() && record.id < held_.front().record.id &&
                          (held_.front().record.kind == Kind::full
                               ? record.kind == Kind::young && record.id + 1 == held_.front().record.id
                               : record.kind == Kind::phase);
    if (encloses) {
        for (const Held& inner : held_) record.length -= std::min(inner.record.length, record.length);
        if (record.kind == Kind::young) {
            Record& full = held_.front().record;
            // The sizes of the generations came after both.
            std::swap(record.young, full.young);
            std::swap(record.old, full.old);
            std::swap(record.metaspace, full.metaspace);
            std::swap(record.metaspace_committed, full.metaspace_committed);
            std::swap(record.class_space, full.class_space);
            record.ran_out_of_space = std::exchange(full.ran_out_of_space, false);
            record.heap.after = full.heap.before;
            full.continues_pause = true;
            held_.insert(held_.begin(), {record, start});
        } else {
            record.continues_pause = true;
            held_.front().start = start;
            held_.push_back({record, start});
        }
        if (record.cause != final_remark || record.kind == Kind::phase) flush();
        return;
    }
    flush();
    if (record.kind == Kind::full || (record.kind == Kind::young && record.cause == final_remark)) {
        held_.push_back({record, start});
    } else {
        tell(record, start);
    }
}

void Unified::tell(Record& record, Stamp start) {
    const bool numbered_anew = record.id == 0 && last_id_ > 0 && (record.is_scavenge() || record.starts_cycle) &&
                               !narrator_.jvm().generational;
    if (!record.continues_pause && record.is_pause() && (numbered_anew || narrator_.is_restart(start)))
        narrator_.end_jvm();
    if (record.kind != Kind::stall) last_id_ = record.id;
    narrator_.jvm().unified = true;
    narrator_.jvm().between_jdks(9, 99);
    narrator_.tell(record, start);
}

void Unified::flush() {
    for (Held& each : held_) tell(each.record, each.start);
    held_.clear();
}

void Unified::begin_jvm(Cursor name) {
    JvmFacts& jvm = narrator_.jvm();
    sure_ = jvm.unified = true;
    jvm.between_jdks(9, 99);
    for (const auto& [start, kind] : {std::pair{"G1", CollectorKind::g1},
                                      {"Serial", CollectorKind::serial},
                                      {"Parallel", CollectorKind::parallel},
                                      {"Concurrent Mark Sweep", CollectorKind::cms},
                                      {"The Z Garbage", CollectorKind::zgc},
                                      {"Shenandoah", CollectorKind::shenandoah}}) {
        if (name.take(start)) jvm.collector = kind;
    }
}

bool Unified::read_other(Cursor text) {
    JvmFacts& jvm = narrator_.jvm();
    static constexpr auto first_lines = std::to_array<std::string_view>(
        {"Using G1", "Using Serial", "Using Parallel", "Using Concurrent Mark Sweep", "Using The Z Garbage",
         "Using Shenandoah", "Heap region size: ", "Initializing The Z", "CardTable entry size", "Regions: "});
    if (std::ranges::any_of(first_lines, [&](std::string_view start) { return text.rest.starts_with(start); })) {
        flush();
        narrator_.begin_jvm(stamp_in(decorators_));
        last_id_ = untold;
        exiting_ = false;
        details_ = {};
        if (text.take("Using ")) {
            begin_jvm(text);
        } else {
            read_setting(text, jvm);
        }
        return true;
    }
    if (!sure_) return false;
    if (text.take("Allocation Stall (")) {
        const Count nanos = length_in(text.rest);
        if (nanos == untold) return true;
        Record stall{.kind = Kind::stall, .id = std::max<Count>(last_id_, 0), .length = Duration(nanos)};
        tell(stall, start_of(stall.length));
    } else if (text.take("Out Of Memory (")) {
        narrator_.out_of_memory(Outcome::oom_heap);
    } else if (text.take("Metaspace: ")) {
        read_metaspace(text);
    } else if (text.take("Promotion failed")) {
        details_.ran_out_of_space = true;
    } else if (text.rest == "Heap") {
        flush();
        exiting_ = true;
        jvm.at_exit = picture_ = {};
        narrator_.alive_at(stamp_in(decorators_));
    } else if (exiting_ && read_picture(text, picture_, jvm)) {
        jvm.at_exit = picture_;
    } else {
        return read_setting(text, jvm) || is_known_detail(text.rest);
    }
    return true;
}

}  // namespace jvmsim::gclog
