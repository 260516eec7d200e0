#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/metrics.hpp"
#include "models/scenario.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// How far outside the range of real runs a prediction may lie.
struct Tolerance {
    Metric metric;
    double relative;
    double absolute;
};

inline constexpr std::array<Tolerance, 12> count_tolerances{{
    {"iterations", 0.03, 1},
    {"classes_loaded", 0.03, 40},
    {"classes_unloaded", 0.15, 40},
    {"accessors_generated", 0.05, 4},
    {"constructor_accessors", 0.05, 4},
    {"loader_misses", 0.02, 0},
    {"metaspace_peak_used", 0.05, 0x1p19},
    {"metaspace_peak_committed", 0.05, 0x1p19},
    {"young_gcs", 0.10, 1},
    {"full_gcs", 0.10, 1},
    {"concurrent_cycles", 0.10, 1},
    {"metadata_gcs", 0.10, 1},
}};

inline constexpr std::array<Tolerance, 2> time_tolerances{{{"pause_total_s", 0.30, 0.01}, {"elapsed_s", 0.30, 0.1}}};

/// What else depends on the machine.
inline constexpr std::array<Tolerance, 6> latency_tolerances{{{"latency_mean_s", 0.30, 0.0005},
                                                              {"latency_p99_s", 0.30, 0.002},
                                                              {"loader_blocked_s", 0.30, 0.05},
                                                              {"timeouts", 0.30, 10},
                                                              {"threads_peak", 0.30, 4},
                                                              {"process_peak", 0.15, 0}}};

/// One metric, predicted beside measured.
struct Agreement {
    std::size_t metric;
    std::optional<double> predicted;
    double least;
    double most;
    bool agrees;

    [[nodiscard]] double middle() const { return (least + most) / 2; }
};

/// For each tolerance whose metric the runs measured.
std::vector<Agreement> agreements(const Metrics& predicted, const std::vector<Metrics>& runs,
                                  std::span<const Tolerance> tolerances);

/// Which of the two heap errors ends a leak is a race on a real JVM, so they count as one.
bool outcome_agrees(const Metrics& predicted, const std::vector<Metrics>& runs);

/// A scenario, and what real JVMs did with it.
struct MeasuredCase {
    std::string name;
    Scenario scenario;
    std::vector<Metrics> runs;

    /// Then the clock, not the machine's speed, sets the elapsed time.
    [[nodiscard]] bool paced() const;
};

/// One of a line's "runs".
Metrics read_metrics(const Json& run);

/// Reads lines of {"case", "scenario", "runs"}, as in measurements/.
std::vector<MeasuredCase> read_cases(const std::string& path);

}  // namespace jvmsim
