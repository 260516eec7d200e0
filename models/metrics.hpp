#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "models/events.hpp"
#include "sim/table_key.hpp"

namespace jvmsim {

struct MetricSpec {
    enum class Unit : std::uint8_t { count, bytes, seconds, share };

    std::string_view name;
    Unit unit;
    std::string_view label;
};

inline constexpr auto metric_table = [] {
    using enum MetricSpec::Unit;
    return std::to_array<MetricSpec>({
        {"elapsed_s", seconds, "elapsed"},
        {"cpu_s", seconds, "CPU time"},
        {"iterations", count, "iterations"},
        {"failed_iterations", count, "failed iterations"},
        {"timeouts", count, "timed out"},
        {"latency_mean_s", seconds, "latency, mean"},
        {"latency_p99_s", seconds, "latency, p99"},
        {"young_gcs", count, "young collections"},
        {"full_gcs", count, "full collections"},
        {"concurrent_cycles", count, "concurrent cycles"},
        {"metadata_gcs", count, "collections for metadata"},
        {"pause_total_s", seconds, "pauses, total"},
        {"pause_max_s", seconds, "longest pause"},
        {"gc_overhead", share, "time in pauses"},
        {"stall_total_s", seconds, "allocation stalls"},
        {"heap_peak_used", bytes, "heap used, peak"},
        {"heap_peak_committed", bytes, "heap committed, peak"},
        {"heap_allocated", bytes, "allocated"},
        {"heap_after_full_gc", bytes, "heap after the last Full GC"},
        {"classes_loaded", count, "classes loaded"},
        {"classes_unloaded", count, "classes unloaded"},
        {"classes_peak", count, "classes, peak"},
        {"reflective_calls", count, "reflective calls"},
        {"accessors_generated", count, "accessors generated"},
        {"constructor_accessors", count, "constructor accessors"},
        {"high_water_mark", bytes, "high-water mark"},
        {"metaspace_peak_used", bytes, "Metaspace used, peak"},
        {"metaspace_peak_committed", bytes, "Metaspace committed, peak"},
        {"metaspace_peak_reserved", bytes, "Metaspace reserved, peak"},
        {"class_space_peak_used", bytes, "class space used, peak"},
        {"loader_misses", count, "loader misses"},
        {"jar_opens", count, "jars opened"},
        {"loader_blocked_s", seconds, "blocked on loaders"},
        {"threads_blocked_peak", count, "threads blocked, peak"},
        {"threads_peak", count, "threads, peak"},
        {"process_peak", bytes, "process memory, peak"},
    });
}();

using Metric = TableKey<metric_table>;

inline constexpr std::array<std::string_view, 8> outcome_names{"completed",        "oom_heap",        "oom_gc_overhead",
                                                               "oom_metaspace",    "oom_class_space", "oom_permgen",
                                                               "container_killed", "vm_refused"};

constexpr std::string_view name_of(Outcome outcome) { return outcome_names[static_cast<std::size_t>(outcome)]; }

/// The figures of a run, or of a window of it. One that cannot be told has no value.
struct Metrics {
    Outcome outcome = Outcome::vm_refused;
    std::array<std::optional<double>, metric_table.size()> values{};

    [[nodiscard]] std::optional<double> operator[](Metric metric) const { return values[metric.row]; }
};

}  // namespace jvmsim
