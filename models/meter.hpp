#pragma once

#include <unordered_map>
#include <vector>

#include "models/metrics.hpp"

namespace jvmsim {

/// Turns events into the metrics of one window of time. An event that straddles its edge counts in proportion.
class Meter final : public Observer {
public:
    explicit Meter(Span window = {0ns, never}) : window_(window) {}

    void on(Span when, const Event& event) override;

    /// Complete once the run has ended. A window that the run never reached has no figures.
    [[nodiscard]] const Metrics& metrics() const { return metrics_; }

private:
    struct Shape {
        /// Iterations that had exactly this distribution.
        double weight = 0;
        std::vector<Histogram::Point> outline;
    };

    [[nodiscard]] double share_of(Span when) const;
    void add(Metric metric, double amount) { sums_[metric.row] += amount; }
    void raise(Metric metric, double value) { sums_[metric.row] = std::max(sums_[metric.row], value); }
    void note(Span when, const MetaspaceUsage& usage);
    void note(const HeapUsage& usage);
    void note(Span when, const Pause& pause);
    void note(Span when, const IterationsFinished& batch);
    void finish(Duration end, Outcome outcome);

    Span window_;
    std::array<double, metric_table.size()> sums_{};
    MetaspaceUsage metaspace_;
    Duration metaspace_at_{};
    Histogram latency_;
    /// In the order first seen, so that sums never depend on addresses.
    std::vector<std::pair<const Histogram*, Shape>> shapes_;
    std::unordered_map<const Histogram*, std::size_t> shape_index_;
    Metrics metrics_;
};

}  // namespace jvmsim
