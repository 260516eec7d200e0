#include "models/workload/keeper.hpp"

#include <algorithm>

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

}  // namespace jvmsim
