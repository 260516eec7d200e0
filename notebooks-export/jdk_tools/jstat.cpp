#include "notebooks-export/jdk_tools/jstat.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace jvmsim {
namespace {

struct Space {
    Bytes capacity;
    Bytes used;
};

std::string_view cause_or_none(std::string_view cause) { return cause.empty() ? "No GC" : cause; }

}  // namespace

void Jstat::add_spaces(const Counters& counters, std::vector<Cell>& cells) const {
    const HeapUsage& heap = counters.heap;
    const MetaspaceUsage& metaspace = counters.metaspace;
    const bool permgen = jvm_.jdk->metadata == JdkProfile::Metadata::permgen;
    const Bytes eden_used = heap.young - heap.survivors;
    std::optional<Space> first;
    std::optional<Space> second;
    std::optional<Space> eden;
    Space old{heap.committed, heap.old};
    if (jvm_.collector != CollectorKind::zgc && jvm_.collector != CollectorKind::shenandoah) {
        const bool g1 = jvm_.collector == CollectorKind::g1;
        first = {g1 ? 0 : heap.young_capacity - heap.eden_capacity - heap.survivor_capacity, 0};
        second = {heap.survivor_capacity, heap.survivors};
        // The two survivor spaces change places at each scavenge. G1 shows only one.
        if (!g1 && counters.young.count % 2 == 0) std::swap(first, second);
        eden = {std::max(heap.eden_capacity, eden_used), eden_used};
        old.capacity = std::max(heap.committed - heap.young_capacity, heap.old);
    } else if (jvm_.flags.on("ZGenerational") && jvm_.collector == CollectorKind::zgc) {
        eden = {heap.committed - heap.old, heap.young};
        old.capacity = heap.old;
    }
    const Space classes{metaspace.committed, metaspace.used};
    const Space class_space{metaspace.class_space_committed, metaspace.class_space_used};

    const auto size = [&](std::string_view name, int narrow, int wide, std::optional<Space> space,
                          Bytes Space::* part) {
        cells.push_back({name, narrow, wide, 1, space ? std::optional(ratio((*space).*part, kib)) : std::nullopt});
    };
    const auto both = [&](std::string_view capacity, std::string_view used, int narrow, int wide,
                          std::optional<Space> space) {
        size(capacity, narrow, wide, space, &Space::capacity);
        size(used, narrow, wide, space, &Space::used);
    };
    const auto percent = [&](std::string_view name, std::optional<Space> space) {
        cells.push_back(
            {name, 6, 6, 2, space ? std::optional(100 * ratio(space->used, space->capacity)) : std::nullopt});
    };
    if (view_ != View::gc) {
        for (const auto& [name, space] :
             {std::pair{"S0", first}, {"S1", second}, {"E", eden}, {"O", old}, {permgen ? "P" : "M", classes}})
            percent(name, space);
        if (!permgen) percent("CCS", class_space);
        return;
    }
    size("S0C", 6, 11, first, &Space::capacity);
    size("S1C", 6, 11, second, &Space::capacity);
    size("S0U", 6, 11, first, &Space::used);
    size("S1U", 6, 11, second, &Space::used);
    both("EC", "EU", 8, 12, eden);
    both("OC", "OU", 10, 12, old);
    both(permgen ? "PC" : "MC", permgen ? "PU" : "MU", 6, 10, classes);
    if (!permgen) both("CCSC", "CCSU", 6, 9, class_space);
}

std::vector<Jstat::Cell> Jstat::cells(const Counters& counters) const {
    const CollectorKind collector = jvm_.collector;
    const bool has_concurrent_column = jvm_.jdk->unified_logging;
    // So FGC rises by two in each CMS cycle, with no Full GC.
    const bool phases_are_full =
        collector == CollectorKind::shenandoah || (collector == CollectorKind::cms && !has_concurrent_column);
    Counters::Collections full = counters.full;
    if (phases_are_full) full = {full.count + counters.phases.count, full.time + counters.phases.time};

    std::vector<Cell> all;
    add_spaces(counters, all);
    Duration total{};
    const auto add = [&](std::string_view count, std::string_view time, int width, Counters::Collections like,
                         bool kept) {
        all.push_back({count, width, width, 0, kept ? std::optional(real(like.count)) : std::nullopt});
        all.push_back({time, 8, 9, 3, kept ? std::optional(seconds(like.time)) : std::nullopt});
        if (kept) total += like.time;
    };
    add("YGC", "YGCT", 6, counters.young, collector != CollectorKind::zgc || jvm_.flags.on("ZGenerational"));
    add("FGC", "FGCT", 5, full, collector != CollectorKind::zgc);
    if (has_concurrent_column)
        add("CGC", "CGCT", 5, counters.phases,
            !phases_are_full && collector != CollectorKind::serial && collector != CollectorKind::parallel);
    all.push_back({"GCT", 8, 9, 3, seconds(total)});
    return all;
}

std::string Jstat::line(const Counters& counters, bool names) const {
    const bool wide = jvm_.jdk->wording.detailed;
    std::string text;
    const auto out = std::back_inserter(text);
    if (timestamp_) text = names ? "Timestamp       " : fmt::format("{:15.1f} ", seconds(counters.time));
    for (const Cell& cell : cells(counters)) {
        const int width = wide ? cell.wide : cell.narrow;
        if (names) {
            fmt::format_to(out, "{:^{}} ", cell.name, width);
        } else if (cell.value) {
            fmt::format_to(out, "{:{}.{}f} ", *cell.value, width, cell.decimals);
        } else {
            fmt::format_to(out, "{:>{}} ", "-", width);
        }
    }
    if (view_ == View::gccause)
        fmt::format_to(out, "{:20} {:20} ", names ? "LGCC" : cause_or_none(counters.last_cause),
                       names ? "GCC" : cause_or_none(counters.cause));
    text.back() = '\n';
    return text;
}

Json Jstat::json(const Counters& counters) const {
    Json row{{"time_s", ratio(counters.time, 1s)}};
    for (const Cell& cell : cells(counters)) {
        const double scale = std::pow(10, cell.decimals);
        row[std::string(cell.name)] = !cell.value          ? Json()
                                      : cell.decimals == 0 ? Json(whole(*cell.value))
                                                           : Json(std::round(*cell.value * scale) / scale);
    }
    if (view_ == View::gccause)
        row.update({{"LGCC", cause_or_none(counters.last_cause)}, {"GCC", cause_or_none(counters.cause)}});
    return row;
}

}  // namespace jvmsim
