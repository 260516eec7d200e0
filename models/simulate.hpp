#pragma once

#include <vector>

#include "models/metrics.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// Runs a scenario. The same scenario always gives the same result, whoever observes it and on whichever thread.
/// Throws TooLong if it would take longer than its `time_limit` to compute.
Metrics simulate(const Scenario& scenario, std::vector<Observer*> observers = {});

}  // namespace jvmsim
