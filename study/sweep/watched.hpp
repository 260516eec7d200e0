#pragma once

#include <array>
#include <cmath>

#include "models/metrics.hpp"

namespace jvmsim {

/// A metric in which a sweep looks for influences and cliffs.
struct Watched {
    Metric metric;
    /// Differences well below this interest nobody.
    double floor;

    /// On this scale a doubling counts the same anywhere above the floor.
    [[nodiscard]] double scaled(double value) const { return std::log(value + floor); }
    [[nodiscard]] double unscaled(double value) const { return std::max(std::exp(value) - floor, 0.0); }
};

inline constexpr std::array<Watched, 9> watched_metrics{{
    {"elapsed_s", 0.01},
    {"latency_p99_s", 0.0001},
    {"pause_max_s", 0.001},
    {"gc_overhead", 0.0005},
    {"young_gcs", 2},
    {"full_gcs", 1},
    {"heap_peak_committed", 0x1p20},
    {"metaspace_peak_committed", 0x1p20},
    {"loader_blocked_s", 0.1},
}};

}  // namespace jvmsim
