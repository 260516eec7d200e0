#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"

namespace jvmsim {

/// With `failures_only`, a claim that holds is only counted.
std::string text_of_checks(const std::vector<CheckedFile>& files, bool failures_only = false);
Json json_of_checks(const std::vector<CheckedFile>& files);

/// In Markdown: a table of the verdicts on these pieces of advice, and a section with the reasons and price of each.
std::string table_of_advice(const std::vector<ScenarioFile>& files);
std::string reasons_for_advice(const std::vector<ScenarioFile>& files);

}  // namespace jvmsim
