#pragma once

#include <deque>

#include "models/events.hpp"
#include "models/scenario.hpp"
#include "sim/range_set.hpp"

namespace jvmsim {

/// Says which passes of a step are still held. They are let go oldest first, and only when the step runs.
class Keeper {
public:
    explicit Keeper(Keep keep) : keep_(keep) {}

    /// The step has now finished `passes` in all, the new ones evenly over `when`.
    void advance(Count passes, Span when);

    [[nodiscard]] Range held() const { return held_; }

private:
    struct Milestone {
        Duration time;
        Count passes;
    };

    void record(Milestone next);
    Count born_before(Duration time);

    Keep keep_;
    Range held_;
    /// Passes against time, joined by straight lines.
    std::deque<Milestone> births_;
};

struct LifetimeBand {
    double share;
    Duration time;
};

/// A distribution of lifetimes, cut into bands that each keep their own mean, so that the live set is exact. The
/// longest-lived band is first.
std::vector<LifetimeBand> lifetime_bands(const Keep& keep);

}  // namespace jvmsim
