#pragma once

#include <string>

#include "models/snapshot.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// The application's threads as `jstack` prints them on that JDK, without line numbers. Its date is the simulated
/// time, counted from the start of 1970.
std::string thread_dump(const Scenario& scenario, const Snapshot& snapshot);

/// The same threads, and how many are in each state.
Json json_of_threads(const Scenario& scenario, const Snapshot& snapshot);

}  // namespace jvmsim
