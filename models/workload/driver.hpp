#pragma once

#include "models/snapshot.hpp"
#include "models/workload/jvm.hpp"

namespace jvmsim {

/// Runs the scenario's activities on a started JVM until the duration is over, every count is done, or an error ends
/// the run. It advances three things together: exact threads, leaping flows, and the collector's background work.
void drive(const Scenario& scenario, Jvm& jvm);

/// The same run, broken off at `time`. It fills in the snapshot's threads and loaders.
void drive_to(const Scenario& scenario, Jvm& jvm, Duration time, const LevelSink& levels, Snapshot& snapshot);

}  // namespace jvmsim
