#pragma once

#include "models/collectors/g1/predictor.hpp"
#include "models/vm.hpp"
#include "sim/range_set.hpp"

namespace jvmsim::g1 {

/// The heap after a pause, in regions.
struct RegionCounts {
    Count committed;
    Count free;
    Count survivors;
};

/// How many regions, eden and survivors together, the young generation may reach before the next pause.
class YoungSizing {
public:
    struct Target {
        Count regions;
        /// What the pause goal alone would allow, were there enough free regions.
        Count unrestrained;
    };

    YoungSizing(const Vm& vm, const PausePredictor& predictor) : vm_(vm), predictor_(predictor) {}

    /// `other_nanos`: what the pause will spend on survivors and, if it is `mixed`, on old regions.
    [[nodiscard]] Target target(RegionCounts heap, bool mixed, double other_nanos) const;

private:
    [[nodiscard]] Range bounds(Count committed) const;
    [[nodiscard]] Count largest_eden(Range allowed, Count usable, double other_nanos) const;

    const Vm& vm_;
    const PausePredictor& predictor_;
};

}  // namespace jvmsim::g1
