#include "study/gclog/classic.hpp"

#include <utility>

#include "study/gclog/names.hpp"

namespace jvmsim::gclog {
namespace {

using Kind = Record::Kind;
constexpr auto npos = std::string_view::npos;

/// Steps of a pause that other output can split over lines.
constexpr auto long_steps = std::to_array<std::string_view>({
    "Rescan",
    "weak refs",
    "class unloading",
    "scrub ",
    "grey object",
    "root rescan",
    "GC ref-proc",
    "Finalize Marking",
    "Unloading,",
    "Class Histogram",
    "Heap Dump",
});

constexpr auto stops = [] {
    std::array<bool, 256> table{};
    table['['] = table[']'] = table['>'] = true;
    return table;
}();

std::size_t place_of(std::string_view line, const Cursor& text) { return line.size() - text.rest.size(); }

std::size_t behind_bracket(std::string_view line, Cursor text) {
    return text.pass("]") ? place_of(line, text) : line.size();
}

/// "2K(3K)", as CMS's pauses give sizes.
Change occupancy(Cursor& text) {
    const Bytes used = text.spaces().size();
    const Bytes capacity = text.capacity();
    return capacity == untold ? Change{} : Change{used, used, capacity};
}

/// The time stamps that end at `end`.
Stamp stamp_before(std::string_view line, std::size_t end) {
    constexpr std::size_t date_size = 28;
    Stamp stamp;
    const auto after_colon = [&] { return end >= 3 && line[end - 1] == ' ' && line[end - 2] == ':'; };
    if (!after_colon()) return stamp;
    std::size_t start = number_start(line, end - 2);
    if (start > 0 && line[start - 1] == '#') {
        end = start - 1;
        if (!after_colon()) return stamp;
        start = number_start(line, end - 2);
    }
    // Two threads' stamps run together have two points, and are no use.
    Cursor number{line.substr(start, end - 2 - start)};
    if (number.rest.size() >= 5 && is_point(line[end - 6])) {
        const Count nanos = number.decimal();
        if (number.rest.empty()) stamp.uptime_us = nanos / 1000;
        end = start;
    }
    if (after_colon() && end >= date_size + 2) stamp.clock_us = Cursor{line.substr(end - 2 - date_size)}.date();
    return stamp;
}

}  // namespace

bool Classic::read(std::string_view line) {
    Cursor text{line};
    const bool indented = text.peek() == ' ';
    const char first = text.spaces().peek();
    if (first == '\0') return text.rest.empty();
    if (first == '[' && line.starts_with("   ") && depth_ == 0 && waiting_) {
        read_g1_detail(text);
        return true;
    }
    if (!is_digit(first) && first != ':' && first != '[' && first != ',' && read_aside(text)) {
        // Only lines of a picture are indented, and their brackets are addresses.
        if (!indented) read_brackets(line);
        return true;
    }
    if (read_brackets(line)) return true;
    // What is left may be an aside behind its time stamps.
    std::size_t end = 0;
    while (is_digit(Cursor{line.substr(end)}.peek()) && line.find(": ", end) != npos) end = line.find(": ", end) + 2;
    if (line.find("GC log file ") != npos || line.find("GC log rotation") != npos) return rotated_ = true;
    if (end == 0 || !read_aside({line.substr(end)})) return false;
    narrator_.alive_at(stamp_before(line, end));
    return true;
}

bool Classic::read_aside(Cursor text) {
    JvmFacts& jvm = narrator_.jvm();
    if (read_ages(text, record_, jvm)) return true;
    if (text.take("{Heap before") || text.take("Heap before")) {
        if (depth_ == 0) flush();
        showing_ = Showing::before;
    } else if (text.take("Heap after")) {
        showing_ = Showing::after;
    } else if (text.rest.starts_with("Heap") && Cursor{text.rest.substr(4)}.spaces().rest.empty()) {
        showing_ = Showing::exit;
    } else if (text.rest.starts_with("Java HotSpot(TM) ") || text.rest.starts_with("OpenJDK ")) {
        if (text.rest.find(" VM (") == npos || text.rest.find(" JRE (") == npos) return false;
        // Each file of a rotated set has the header again.
        if (!std::exchange(rotated_, false)) {
            end();
            narrator_.begin_jvm({});
        }
        return read_setting(text, jvm);
    } else {
        if (is_known_detail(text.rest)) return true;
        if (showing_ != Showing::nothing) {
            Picture& picture = showing_ == Showing::before ? before_ : after_;
            if (read_picture(text, picture, jvm)) {
                if (showing_ == Showing::exit) jvm.at_exit = picture;
                return true;
            }
        }
        return (text.rest.starts_with("CommandLine") || text.rest.find("k page") != npos) && read_setting(text, jvm);
    }
    return true;
}

void Classic::read_g1_detail(Cursor text) {
    if (text.take("[Eden: ")) {
        record_.eden = text.change();
        if (text.take(" Survivors: ")) record_.survivors = text.change();
        if (text.take(" Heap: ")) {
            if (const Change heap = text.change(); heap.told()) record_.heap = heap;
        }
        if (text.pass("[Metaspace: ")) {
            record_.metaspace = text.change();
            record_.metaspace.capacity = untold;
            narrator_.jvm().between_jdks(8, 8);
        }
    } else if (text.take("[Parallel Time")) {
        if (text.pass("GC Workers: ")) narrator_.jvm().workers = std::max(narrator_.jvm().workers, text.count(4096));
    } else if (text.take("[ ")) {
        if (const Change heap = text.spaces().change(); heap.told()) record_.heap = heap;
    } else if (text.take("[Humongous Reclaim") || text.take("[Redirty Cards")) {
        narrator_.jvm().between_jdks(8, 8);
    }
}

bool Classic::read_brackets(std::string_view line) {
    understood_ = false;
    passing_ = 0;
    if (depth_ > 0 && line.starts_with(" (concurrent mode ")) understood_ = record_.aborts_cycle = true;
    for (std::size_t at = 0; at < line.size();) {
        while (at < line.size() && !stops[static_cast<unsigned char>(line[at])]) ++at;
        if (at == line.size()) break;
        if (line[at] == '[') {
            at = open(line, at);
            continue;
        }
        if (line[at] == ']') {
            close(line.substr(0, at));
        } else if (depth_ > 0 && passing_ == 0 && at > 0 && line[at - 1] == '-') {
            const Bracket inside = open_[depth_ - 1];
            const Change change = change_at(line, at - 1);
            if (change.told() && inside != Bracket::other) {
                understood_ = true;
                (inside == Bracket::young   ? record_.young
                 : inside == Bracket::old   ? record_.old
                 : inside == Bracket::pause ? record_.heap
                                            : heap_around_scavenge_) = change;
            }
        }
        ++at;
    }
    return understood_;
}

void Classic::push(Bracket bracket) {
    understood_ = true;
    passing_ = 0;
    if (depth_ < open_.size()) open_[depth_++] = bracket;
}

std::size_t Classic::open(std::string_view line, std::size_t at) {
    Cursor text{line.substr(at + 1)};
    if (text.take("Times: ")) {
        read_times(text);
        understood_ = true;
        return behind_bracket(line, text);
    }
    if (text.take("CMS-concurrent-") || text.take("GC concurrent-") || text.take("ASCMS-concurrent-")) {
        const Stamp stamp = stamp_before(line, at);
        if (depth_ == 0 && !text.rest.starts_with("string")) flush();
        narrator_.alive_at(stamp);
        if (depth_ == 0 && text.take("sweep: ")) {
            Record swept{.kind = Kind::reclaim};
            narrator_.tell(swept, stamp);
        }
        understood_ = true;
        return behind_bracket(line, text);
    }
    if (text.take("Full GC")) return open_pause(line, at, text, true);
    if (Cursor rest = text; rest.take("GC") && !rest.take(" ref-proc") && !rest.take(" Worker") &&
                            !rest.take(" locker") &&
                            (rest.peek() < 'A' || rest.peek() == '[' || rest.rest.starts_with("Adaptive") ||
                             rest.rest.starts_with("Before GC")))
        return open_pause(line, at, rest, false);
    if (depth_ == 0) {
        if (text.rest.starts_with("Pause ") || text.rest.starts_with("Concurrent ")) {
            read_shenandoah(text, stamp_before(line, at));
            return behind_bracket(line, text);
        }
        // JDK 5 and 6 name the pause after the generation, without PrintGCDetails.
        if (text.take("ParNew ") && is_digit(text.peek())) return open_pause(line, at, text, false);
    } else if (text.take("1 CMS-") || text.take("1 ASCMS-")) {
        narrator_.jvm().collector = CollectorKind::cms;
        record_.kind = Kind::phase;
        record_.starts_cycle = text.take("initial-mark");
        record_.cause = record_.starts_cycle ? initial_mark : final_remark;
        text.pass(":");
        record_.old = occupancy(text);
        if (text.take("]")) record_.heap = occupancy(text);
        understood_ = true;
        return place_of(line, text);
    } else if (text.take("YG occupancy")) {
        record_.kind = Kind::phase;
        record_.cause = final_remark;
        return behind_bracket(line, text);
    } else if (text.take("Metaspace: ")) {
        // The figure in brackets is what is reserved.
        record_.metaspace = text.change();
        record_.metaspace.capacity = untold;
        narrator_.jvm().between_jdks(8, 8);
        return behind_bracket(line, text);
    } else if (const Generation* const generation = read_generation(text, narrator_.jvm())) {
        return open_generation(line, text, *generation);
    } else if (std::ranges::any_of(long_steps, [&](std::string_view step) { return text.rest.starts_with(step); })) {
        push(Bracket::other);
        return at + 1;
    }
    understood_ = understood_ || text.rest.starts_with("G1Ergonomics") || text.rest.starts_with("Unloading class") ||
                  text.rest.starts_with("Preclean ") || text.rest.starts_with("SoftReference") ||
                  (line.starts_with("   ") && narrator_.jvm().collector == CollectorKind::g1);
    ++passing_;
    return at + 1;
}

std::size_t Classic::open_pause(std::string_view line, std::size_t at, Cursor text, bool full) {
    if (depth_ == 1 && !full && record_.cause == final_remark && !scavenged_ && passing_ == 0 && at > 0 &&
        line.substr(0, at).find(']') != npos) {
        push(Bracket::inner_pause);
        return place_of(line, text);
    }
    end();
    start_ = stamp_before(line, at);
    // `kill -3` prints the same summary as an exit does.
    if (narrator_.is_later(start_)) narrator_.jvm().at_exit.reset();
    if (narrator_.is_restart(start_) || narrator_.jvm().at_exit) narrator_.end_jvm();
    record_ = {.kind = full ? Kind::full : Kind::young};
    if (line[at - std::min<std::size_t>(at, 3)] != '.' && at > 3 && is_digit(line[at - 3])) {
        const std::size_t number = number_start(line, at - 2);
        if (number > 0 && line[number - 1] == '#') record_.id = Cursor{line.substr(number)}.count();
    }
    scavenged_ = collected_old_ = rotated_ = false;
    heap_around_scavenge_ = {};
    push(Bracket::pause);
    if (!full && text.peek() == ' ') {
        const bool remark = text.take(" remark");
        if (remark || text.take(" cleanup")) {
            record_.kind = Kind::phase;
            record_.cause = remark ? "Remark" : "Cleanup";
        }
        if (record_.kind == Kind::phase || text.take(" pause")) narrator_.jvm().collector = CollectorKind::g1;
    }
    read_qualifiers(text, record_);
    if (text.take("--")) record_.ran_out_of_space = true;
    if (record_.cause == initial_mark || record_.cause == final_remark) {
        narrator_.jvm().collector = CollectorKind::cms;
        record_.kind = Kind::phase;
        record_.starts_cycle = record_.cause == initial_mark;
    }
    return place_of(line, text);
}

std::size_t Classic::open_generation(std::string_view line, Cursor text, const Generation& generation) {
    using Is = Generation::Is;
    understood_ = true;
    if (generation.is == Is::permanent || generation.collector == CollectorKind::parallel) {
        // These are printed in one go, and have no time of their own.
        if (generation.is == Is::young && line.substr(0, place_of(line, text)).ends_with("--[PSYoungGen"))
            record_.ran_out_of_space = true;
        text.spaces().take(":");
        (generation.is == Is::young ? record_.young
         : generation.is == Is::old ? record_.old
                                    : record_.metaspace) = text.spaces().change();
        return behind_bracket(line, text);
    }
    (generation.is == Is::young ? scavenged_ : collected_old_) = true;
    push(generation.is == Is::young ? Bracket::young : Bracket::old);
    if (text.rest.starts_with(" (concurrent mode ")) record_.aborts_cycle = true;
    if (text.rest.starts_with(" (") && text.rest.find("promotion fail") != npos) record_.ran_out_of_space = true;
    return place_of(line, text);
}

void Classic::close(std::string_view before) {
    if (passing_ > 0) {
        --passing_;
        return;
    }
    if (depth_ == 0 || !before.ends_with(" secs")) return;
    const std::size_t number = number_start(before, before.size() - 5);
    const Count nanos = Cursor{before.substr(number)}.decimal();
    if (nanos == untold) return;
    understood_ = true;
    const Bracket closed = open_[--depth_];
    if (closed == Bracket::young || closed == Bracket::inner_pause) scavenge_length_ = Duration(nanos);
    if (closed != Bracket::pause) return;
    record_.length = Duration(nanos);
    waiting_ = true;
    if (before.substr(0, number).find("(to-space") != npos) record_.ran_out_of_space = true;
    if (record_.heap.told() || !before.substr(0, number).ends_with("K), ")) return;
    const std::size_t bracket = before.rfind('(', number);
    if (bracket == npos || bracket == 0) return;
    Cursor sizes{before.substr(number_start(before, bracket - 1))};
    record_.heap = occupancy(sizes);
    if (record_.kind != Kind::young || !record_.heap.told()) return;
    narrator_.jvm().collector = CollectorKind::cms;
    record_.kind = Kind::phase;
    record_.starts_cycle = !marking_;
    record_.cause = marking_ ? final_remark : initial_mark;
}

void Classic::read_times(Cursor text) {
    if (!waiting_ || record_.kind != Kind::young || collected_old_ || !text.take("user=")) return;
    narrator_.jvm().pause_cpu_s += real(std::max<Count>(text.decimal(), 0)) * 1e-9;
    narrator_.jvm().pause_real_s += seconds(record_.length);
}

/// "[Pause Init Mark (unload classes), 0.5 ms]" and "[Concurrent cleanup 9M->2M(16M), 0.1 ms]".
void Classic::read_shenandoah(Cursor text, Stamp stamp) {
    understood_ = true;
    const std::string_view words = text.rest.substr(0, text.rest.find(']'));
    if (!words.ends_with(" ms")) return;
    flush();
    if (narrator_.is_restart(stamp)) narrator_.end_jvm();
    Record record{.kind = Kind::reclaim};
    if (text.take("Pause ")) {
        if (!read_pause_name(text, record, narrator_.jvm())) return;
        const Count millionths = Cursor{words.substr(number_start(words, words.size() - 3))}.decimal();
        record.length = Duration(millionths / 1000);
    } else if (!text.take("Concurrent cleanup")) {
        return;
    }
    if (const std::size_t arrow = words.find("->"); arrow != npos) record.heap = change_at(words, arrow);
    narrator_.tell(record, stamp);
}

/// The log shows a young collection, and the old one or the remark that followed it, as one pause.
void Classic::tell_scavenge_first() {
    Record young = record_;
    young.kind = Kind::young;
    young.length = std::min(scavenge_length_, record_.length);
    young.starts_cycle = young.aborts_cycle = false;
    young.metaspace = young.metaspace_committed = young.class_space = young.old = {};
    if (heap_around_scavenge_.told()) young.heap = heap_around_scavenge_;
    if (collected_old_ && young.young.told() && record_.old.told() && record_.heap.told()) {
        young.heap.after = record_.heap.before = young.young.after + record_.old.before;
    }
    narrator_.tell(young, start_);
    if (record_.kind == Kind::young) record_.kind = Kind::full;
    record_.length -= young.length;
    record_.continues_pause = true;
    record_.ran_out_of_space = false;
    record_.young = {};
}

void Classic::flush() {
    if (!std::exchange(waiting_, false)) return;
    if (before_.metaspace != untold && showing_ != Showing::exit) {
        const Picture& last = after_.metaspace != untold ? after_ : before_;
        if (!record_.metaspace.told()) record_.metaspace = {before_.metaspace, last.metaspace};
        record_.metaspace_committed = {before_.metaspace_committed, last.metaspace_committed};
        record_.class_space = {before_.class_space, last.class_space};
    }
    if (showing_ != Showing::nothing) before_ = after_ = {};
    if (scavenged_ && record_.kind != Kind::full && (collected_old_ || record_.kind == Kind::phase)) {
        tell_scavenge_first();
    } else if (collected_old_) {
        record_.kind = Kind::full;
    }
    if (record_.kind != Kind::young) marking_ = record_.starts_cycle;
    narrator_.tell(record_, start_);
}

void Classic::end() {
    if (std::exchange(depth_, 0) > 0) ++cut_off_;
    flush();
}

}  // namespace jvmsim::gclog
