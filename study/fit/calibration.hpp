#pragma once

#include "study/fit/trial.hpp"
#include "study/fit/workload.hpp"

namespace jvmsim::fit {

struct Calibration {
    Knobs knobs;
    /// By this factor the allocation differs from the log's, for the sake of the number of collections.
    double stretch;
    int runs;
};

/// Simulates the workload again and again, and turns its knobs until the run measures as the log does: first its
/// sizes, then its counts, then its pauses. The number of runs falls with the length of the log, of which it takes
/// only the first 5,000 collections.
Calibration calibrate(const Workload& workload);

/// The totals of the longest start of a log with no more than so many collections.
Totals first_part(const History& history, double collections);

}  // namespace jvmsim::fit
