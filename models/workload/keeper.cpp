#include "models/workload/keeper.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace jvmsim {

void Keeper::advance(Count passes, Span when) {
    Count dropped = passes - keep_.passes;
    if (keep_.time != never) {
        record({when.from, held_.end});
        record({when.to, passes});
        dropped = std::max(dropped, born_before(when.to - keep_.time));
    }
    held_ = {std::max(held_.begin, dropped), passes};
}

void Keeper::record(Milestone next) {
    // Milestones closer than a thousandth of the lifetime add nothing, and would cost memory for each pass.
    const std::size_t size = births_.size();
    if (size >= 2 && next.time - births_[size - 2].time < keep_.time / 1024) births_.pop_back();
    if (!births_.empty()) next.time = std::max(next.time, births_.back().time);
    births_.push_back(next);
}

Count Keeper::born_before(Duration time) {
    while (births_.size() >= 2 && births_[1].time < time) births_.pop_front();
    const Milestone from = births_.front();
    if (births_.size() < 2 || time <= from.time) return from.passes;
    const Milestone to = births_[1];
    return from.passes + scaled(to.passes - from.passes, ratio(time - from.time, to.time - from.time));
}

std::vector<LifetimeBand> lifetime_bands(const Keep& keep) {
    const auto normal = [](double deviations) { return std::erfc(-deviations / std::numbers::sqrt2) / 2; };
    // The part of the mean that the lifetimes above a cut make up, in units of `keep.time`.
    const auto mean_above = [&](double cut) {
        if (keep.distribution == Keep::Distribution::exponential) return normal(-cut) * (1 - std::log(normal(-cut)));
        return std::exp(keep.sigma * keep.sigma / 2) * normal(keep.sigma - cut);
    };
    std::vector<LifetimeBand> bands;
    double upper = 9;
    for (const double cut : {2.6, 1.9, 1.3, 0.75, 0.2, -0.4, -1.0, -9.0}) {
        const double share = normal(upper) - normal(cut);
        bands.push_back({share, std::max(scaled(keep.time, (mean_above(cut) - mean_above(upper)) / share), 1ns)});
        upper = cut;
    }
    return bands;
}

}  // namespace jvmsim
