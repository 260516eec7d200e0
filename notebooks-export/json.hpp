#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"
#include "study/run.hpp"

namespace jvmsim {

// Answers as JSON for programs.

Json json_of(const Metrics& metrics);
Json json_of(const std::vector<Story::Line>& story);
Json json_of(const std::vector<Diagnosis::Finding>& findings);
Json json_of_run(const Run& run);
Json json_of_comparison(const std::vector<Run>& runs);
Json json_of_launch(const JvmSpec& spec, const Launch& jvm);

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value);

}  // namespace jvmsim
