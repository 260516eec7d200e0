#pragma once

#include <string>
#include <vector>

#include "study/gclog/input.hpp"

namespace jvmsim::cli {

/// The files at these paths, each only once. A folder stands for the files in it. Throws BadInput.
std::vector<Input> open_inputs(const std::vector<std::string>& paths);

}  // namespace jvmsim::cli
