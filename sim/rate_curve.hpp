#pragma once

#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// A rate that changes in steps and may repeat, with its integral and the integral's inverse.
class RateCurve {
public:
    struct Step {
        Duration at;
        double per_second;
    };

    /// Steps are in order of time. Before the first, the rate is zero; in a repeating curve, it is the last one's.
    explicit RateCurve(std::vector<Step> steps, Duration period = never);

    /// The same curve, for a clock that reads 0 at `start`.
    [[nodiscard]] RateCurve from(Duration start) const;

    [[nodiscard]] double rate_at(Duration time) const;
    [[nodiscard]] Duration next_change(Duration time) const;
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    [[nodiscard]] Duration period() const { return period_; }
    [[nodiscard]] bool steady() const { return steps_.size() == 1; }

    /// How many arrivals are due by `time`.
    [[nodiscard]] double total_by(Duration time) const;

    /// The last moment at which no more than `total` are due, or `never`.
    [[nodiscard]] Duration time_of(double total) const;

private:
    [[nodiscard]] std::size_t step_at(Duration time) const;

    std::vector<Step> steps_;
    std::vector<double> totals_;  // at the start of each step
    Duration period_;
    double per_period_ = 0;
};

}  // namespace jvmsim
