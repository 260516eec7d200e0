#include "models/collectors/g1/young_sizing.hpp"

#include <cmath>
#include <ranges>

namespace jvmsim::g1 {

/// The least and the most, both included. -Xmn or NewRatio makes them equal, and the pause goal then has no say.
Range YoungSizing::bounds(Count committed) const {
    const FlagValues& flags = vm_.flags;
    const auto regions = [&](Flag size) { return flags.integer(size) / flags.integer("G1HeapRegionSize"); };
    Count least = scaled(committed, flags.share("G1NewSizePercent"));
    Count most = scaled(committed, flags.share("G1MaxNewSizePercent"));
    if (flags.given("MaxNewSize")) {
        most = regions("MaxNewSize");
        least = std::min(least, most);
    }
    if (flags.given("NewSize")) {
        least = regions("NewSize");
        most = std::max(least, most);
    }
    if (flags.given("NewRatio") && !flags.given("NewSize") && !flags.given("MaxNewSize")) {
        least = most = committed / (flags.integer("NewRatio") + 1);
    }
    return {std::max<Count>(least, 1), std::max<Count>(most, 1)};
}

Count YoungSizing::largest_eden(Range allowed, Count usable, double other_nanos) const {
    const double budget = vm_.flags["MaxGCPauseMillis"] * 1e6 - predictor_.fixed_nanos() - other_nanos;
    const auto fits = [&](Count eden) {
        const Bytes to_space = (usable - eden) * vm_.flags.integer("G1HeapRegionSize");
        return predictor_.eden_nanos(eden) <= budget && eden < usable &&
               scaled(predictor_.surviving(eden), vm_.jdk.g1.to_space_margin) <= to_space;
    };
    if (allowed.empty()) return allowed.begin;
    if (fits(allowed.end)) return allowed.end;
    const auto sizes = std::views::iota(static_cast<int>(allowed.begin), static_cast<int>(allowed.end) + 1);
    return std::max<Count>(*std::ranges::partition_point(sizes, fits) - 1, allowed.begin);
}

YoungSizing::Target YoungSizing::target(RegionCounts heap, bool mixed, double other_nanos) const {
    const Range sizer = bounds(heap.committed);
    const Count least = std::max(sizer.begin, heap.survivors + 1);
    const Count reserve = whole(std::ceil(real(heap.committed) * vm_.flags.share("G1ReservePercent")));
    const Count usable = std::max<Count>(heap.free - reserve, 0);
    const auto young_within = [&](Count most, Count free) {
        return heap.survivors + largest_eden({least - heap.survivors, most - heap.survivors}, free, other_nanos);
    };
    const Count most = std::min(sizer.end, heap.committed);
    if (!vm_.jdk.g1.may_eat_reserve) {
        if (mixed) return {least, least};
        return {young_within(std::min(most, usable), usable), young_within(most, usable)};
    }
    const Count desired = young_within(most, unlimited / gib);
    const Count from_reserve = std::min(sizer.begin, (reserve + 1) / 2);
    return {std::max(std::min({desired, usable + from_reserve, heap.free}), heap.survivors + 1), desired};
}

}  // namespace jvmsim::g1
