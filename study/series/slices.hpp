#pragma once

#include <unordered_map>
#include <vector>

#include "models/events.hpp"

namespace jvmsim {

/// What the threads did in equal slices of time. When time outgrows `limit` slices, neighbours merge in pairs.
class Slices {
public:
    struct Slice {
        /// In seconds, like the next two.
        double paused = 0;
        double on_cpu = 0;
        double blocked = 0;
        Count blocked_peak = 0;
        Histogram latency{};
    };

    explicit Slices(std::size_t limit) : limit_(limit) {}

    /// Spreads an amount evenly over a span.
    void add(Span when, double Slice::* sum, double amount);
    void add(Span when, const ThreadsBlocked& blocked);
    void add(Span when, const IterationsFinished& batch);
    void add_latency(Duration time, Duration latency) { slices_[reach(time)].latency.add(latency); }
    /// Makes room up to this time, and returns the index of its slice. The first call sets the origin.
    std::size_t reach(Duration time);

    [[nodiscard]] Duration origin() const { return origin_; }
    [[nodiscard]] Duration width() const { return width_; }
    [[nodiscard]] const std::vector<Slice>& all() const { return slices_; }

private:
    /// Calls `visit` with each slice that the span touches, and the shares of the span at which it starts and ends.
    template <class Visit>
    void spread(Span when, Visit visit);
    void merge_pairs();

    std::size_t limit_;
    Duration origin_{};
    /// Doubles to whole seconds.
    Duration width_ = Duration(1s) / 512;
    std::vector<Slice> slices_;
    std::unordered_map<const Histogram*, std::vector<Histogram::Point>> outlines_;
};

}  // namespace jvmsim
