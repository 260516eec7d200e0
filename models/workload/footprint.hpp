#pragma once

#include "models/collectors/collector.hpp"

namespace jvmsim {

/// The resident memory of the whole process, which is what a container's limit applies to. -Xmx and
/// MaxMetaspaceSize each cap only one part of it.
class Footprint {
public:
    Footprint(const Scenario& scenario, CollectorKind collector, Vm& vm);

    /// A growing pool has had so many busy threads. It never retires one.
    void note_busy(std::size_t activity, Count threads);
    [[nodiscard]] Count threads(std::size_t activity) const { return threads_[activity]; }

    [[nodiscard]] ProcessSize size(const Collector& collector, const ClassSide& classes, Bytes code_cache) const;

private:
    const Scenario& scenario_;
    Vm& vm_;
    double collector_share_;
    /// For each activity.
    std::vector<Count> threads_;
};

}  // namespace jvmsim
