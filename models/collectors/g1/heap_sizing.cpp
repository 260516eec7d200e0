#include "models/collectors/g1/heap_sizing.hpp"

#include "models/heap/free_ratio.hpp"

namespace jvmsim::g1 {

void HeapSizing::record(Span pause) {
    last_share_ = ratio(pause.length(), pause.to - (recent_.empty() ? 0ns : recent_.back().to));
    recent_.push_back(pause);
    if (recent_.size() > window) {
        window_start_ = recent_.front().to;
        recent_.pop_front();
    }
    Duration paused{};
    for (const Span& each : recent_) paused += each.length();
    window_share_ = ratio(paused, pause.to - window_start_);
}

Bytes HeapSizing::expansion(Bytes committed) {
    const Bytes uncommitted = vm_.flags.integer("MaxHeapSize") - committed;
    const double scale = uncommitted > 0 ? scale_of_step(committed) : 0;
    if (scale == 0) return 0;
    return std::clamp(scaled(std::min(uncommitted / 5, committed), scale), std::min(mib, uncommitted), uncommitted);
}

double HeapSizing::scale_of_step(Bytes committed) {
    const double goal = 1 / (1 + vm_.flags["GCTimeRatio"]);
    if (!vm_.jdk.g1.scaled_expansion) return window_share_ > goal ? 1 : 0;
    // A heap far below its limit grows more readily.
    const double threshold = std::max(goal * std::min(1.0, 2 * real(committed) / vm_.flags["MaxHeapSize"]), 0.01);
    if (last_share_ > threshold) {
        ++pauses_over_;
        shares_over_ += last_share_;
    }
    const bool window_full = pauses_since_first_over_ == window;
    double scale = 0;
    if (pauses_over_ == 4 || (window_full && window_share_ > threshold)) {
        const double excess = (window_full ? window_share_ : shares_over_ / pauses_over_) - threshold;
        scale = excess < goal ? std::max(excess / goal, 0.2) : std::clamp(0.25 + excess / (2 * goal), 1.0, 2.0);
    }
    if (pauses_over_ > 0) ++pauses_since_first_over_;
    if (scale > 0 || pauses_since_first_over_ > window) {
        pauses_over_ = 0;
        shares_over_ = 0;
        pauses_since_first_over_ = 0;
    }
    return scale;
}

Bytes HeapSizing::size_for(Bytes used, Bytes committed) const {
    const FlagValues& flags = vm_.flags;
    const Bytes least =
        std::min(capacity_with_free(used, flags.share("MinHeapFreeRatio")), flags.integer("MaxHeapSize"));
    const Bytes most =
        std::max(capacity_with_free(used, flags.share("MaxHeapFreeRatio")), flags.integer("MinHeapSize"));
    return std::clamp(committed, least, std::max(least, most));
}

}  // namespace jvmsim::g1
