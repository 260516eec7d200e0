#pragma once

#include <string>
#include <vector>

#include "study/gclog/input.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::cli {

/// The files at these paths, each only once. A folder stands for the files in it. Throws BadInput.
std::vector<Input> open_inputs(const std::vector<std::string>& paths);

/// A file, a built-in scenario, or a GC log, to which one is then fitted.
ScenarioFile open_scenario(const std::string& name);

/// Whether `open_scenario` would fit it.
bool is_gc_log(const std::string& name);

}  // namespace jvmsim::cli
