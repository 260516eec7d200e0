#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"

namespace jvmsim {

/// A test suite for each scenario, and a test case for each claim.
std::string junit_of(const std::vector<CheckedFile>& files);

}  // namespace jvmsim
