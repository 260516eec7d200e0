#pragma once

#include <functional>
#include <string>

#include "models/snapshot.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// A row for each group of like loaders, largest first.
std::string text_of_loaders(const Scenario& scenario, const Snapshot& snapshot);
Json json_of_loaders(const Scenario& scenario, const Snapshot& snapshot);

/// A line for each loader, as `jcmd PID VM.classloader_stats` prints them. There may be millions, so the text leaves
/// in pieces.
void write_classloader_stats(const Scenario& scenario, const Snapshot& snapshot,
                             const std::function<void(const std::string&)>& write);

}  // namespace jvmsim
