#pragma once

#include "study/scenario_file/json_text.hpp"
#include "study/verify/verify.hpp"

namespace jvmsim {

// Predicted beside measured, with the error.

std::string text_of_verification(const Verification& result);
Json json_of_verification(const Verification& result);

/// "35 to 38", or one figure if the runs agree.
std::string measured_range(const Agreement& agreement);

}  // namespace jvmsim
