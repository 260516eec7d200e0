#pragma once

#include "models/costs.hpp"
#include "models/flags/flag_table.hpp"
#include "models/timeline.hpp"

namespace jvmsim {

/// What every part of one simulated JVM shares.
struct Vm {
    const JdkProfile& jdk;
    FlagValues flags;
    Costs costs;
    int cpus;
    /// The application's threads.
    Count threads;
    Timeline timeline;
};

}  // namespace jvmsim
