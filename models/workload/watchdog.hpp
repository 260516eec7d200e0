#pragma once

#include <chrono>
#include <stdexcept>

#include "models/timeline.hpp"

namespace jvmsim {

/// A run was given up, because it would have taken longer than its scenario's `time_limit`.
struct TooLong : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Gives up a run that would take hours to compute, within its first seconds. It never changes a result.
///
/// It measures the run's pace over windows of its thread's CPU time, so a busy machine does not change the verdict.
/// One slow window may be a burst or a costly sample, so it waits until the slow ones are at least two in a row, and
/// half of the time spent so far.
class Watchdog {
public:
    Watchdog(const Timeline& timeline, Duration limit, bool exact)
        : timeline_(timeline), limit_(limit), exact_(exact) {}

    /// The simulated time at which the run is likely to end.
    void expect_end(Duration end) { end_ = end; }

    /// The driver has moved the clock once.
    void turn() {
        ++turns_;
        step();
    }

    /// A thread, real or sampled, has taken a step. Throws TooLong.
    void step() {
        if (++steps_ == 0) look();
    }

private:
    static Duration cpu_time();
    void look();
    [[noreturn]] void give_up(double needed) const;

    const Timeline& timeline_;
    Duration limit_;
    bool exact_;
    Duration end_ = never;
    std::uint8_t steps_ = 0;
    std::chrono::steady_clock::time_point looked_ = std::chrono::steady_clock::now();
    Duration cpu_seen_ = cpu_time();
    /// CPU time: in all, in this window, and in the slow windows just before it.
    Duration spent_{};
    Duration window_{};
    Duration slow_{};
    Count turns_ = 0;
    Duration window_began_{};
};

}  // namespace jvmsim
