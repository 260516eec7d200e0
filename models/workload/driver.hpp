#pragma once

#include "models/workload/jvm.hpp"

namespace jvmsim {

/// Runs the scenario's activities on a started JVM until the duration is over, every count is done, or an error ends
/// the run. It advances three things together: exact threads, leaping flows, and the collector's background work.
void drive(const Scenario& scenario, Jvm& jvm);

}  // namespace jvmsim
