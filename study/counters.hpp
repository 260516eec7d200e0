#pragma once

#include <functional>

#include "models/events.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// What a JVM's performance counters, which jstat reads, show at one time.
struct Counters {
    struct Collections {
        Count count = 0;
        Duration time{};
    };

    Duration time{};
    HeapUsage heap;
    MetaspaceUsage metaspace;
    /// The pauses that have ended. Those of ZGC's minor cycles are young ones.
    Collections young;
    Collections full;
    Collections phases;
    /// Of the last collection, and of the one under way.
    std::string_view last_cause;
    std::string_view cause;
};

/// Runs a scenario, and reads its counters at time 0 and after each `interval`, as far as `last` or the run's end.
/// The run is not disturbed: levels are interpolated between the driver's steps.
void sample_counters(const Scenario& scenario, Duration interval, Duration last,
                     const std::function<void(const Counters&)>& sink);

}  // namespace jvmsim
