#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"

namespace jvmsim {

/// With `failures_only`, a claim that holds is only counted.
std::string text_of_checks(const std::vector<CheckedFile>& files, bool failures_only = false);
Json json_of_checks(const std::vector<CheckedFile>& files);

/// A Markdown table of the verdicts of these pieces of advice, and then their reasons and prices.
std::string markdown_of_advice(const std::vector<ScenarioFile>& files);

}  // namespace jvmsim
