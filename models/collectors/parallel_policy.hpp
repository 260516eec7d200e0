#pragma once

#include "models/vm.hpp"
#include "sim/averages.hpp"

namespace jvmsim {

/// Parallel's adaptive size policy. Its goals, in order: the pause goal, the throughput goal, a small footprint.
class AdaptiveSizePolicy {
public:
    AdaptiveSizePolicy(const FlagValues& flags, Bytes eden, Bytes survivor, Bytes old);

    /// `System.gc()` is not `sampled`: it says nothing about the sizes.
    void record_pause(bool full, Span pause, bool sampled);
    void record_survivors(Bytes survived, Bytes promoted, bool overflowed);

    /// After a scavenge: sets the survivor size, and returns the next tenuring threshold.
    Count adapt_survivors(Count threshold, bool overflowed, Bytes limit);
    void adapt_eden(Bytes live, Bytes current, Bytes limit, Duration now);
    /// After a full collection.
    void adapt_headroom(Bytes old_live, Bytes old_limit, Bytes eden, Duration now);
    void decay_growth(bool full);

    [[nodiscard]] Bytes eden() const { return eden_; }
    [[nodiscard]] Bytes survivor() const { return survivor_; }
    /// The free space wanted in old.
    [[nodiscard]] Bytes headroom() const { return headroom_; }
    /// Averages, which trail a leak by some thirty collections.
    [[nodiscard]] Bytes usual_old_live() const { return whole(old_live_.mean()); }
    [[nodiscard]] Bytes usual_eden_live() const { return whole(eden_live_.mean()); }
    /// The share of time spent collecting.
    [[nodiscard]] double cost() const { return std::min(1.0, minor_.cost.mean() + major_.cost.mean()); }

private:
    struct History {
        PaddedAverage pause{25, 1};
        PaddedAverage cost{25, 0};
        PaddedAverage interval{25, 0};
        Duration last_end{};
        /// Percent added to the usual 20 of growth, so that a new JVM finds its size quickly.
        int supplement = 80;
    };

    [[nodiscard]] bool ready() const { return minor_.pause.samples() >= 5; }
    [[nodiscard]] bool misses_pause_goal() const;
    [[nodiscard]] bool misses_throughput_goal(Duration now) const;
    [[nodiscard]] Bytes adapted(Bytes size, const History& history, Bytes other, Duration now) const;

    const FlagValues& flags_;
    History minor_;
    History major_;
    PaddedAverage survived_{10, 3};
    PaddedAverage old_live_{10, 0};
    PaddedAverage eden_live_{10, 0};
    Bytes eden_;
    Bytes survivor_;
    Bytes headroom_;
};

}  // namespace jvmsim
