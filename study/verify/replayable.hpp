#pragma once

#include <string>
#include <vector>

#include "models/scenario.hpp"

namespace jvmsim {

/// Changes what a real JVM cannot replay into the nearest thing that it can, and says what was changed.
/// `log4j` is the release of log4j 2 that the replay will use, such as 19.
std::vector<std::string> make_replayable(Scenario& scenario, int log4j);

bool logs_exceptions(const Scenario& scenario);

/// Whether a class search ends in the application loader, whose misses and waiting a replay cannot see.
bool searches_unseen(const Scenario& scenario);

}  // namespace jvmsim
