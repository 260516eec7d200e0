#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"
#include "study/run.hpp"

namespace jvmsim {

// Answers as text for people.

std::string text_of_run(const Run& run);
std::string text_of_comparison(const std::vector<Run>& runs);
std::string text_of_checks(const std::vector<CheckedFile>& files);
std::string text_of_launch(const JvmSpec& spec, const Launch& jvm);

/// "JDK 8, ParNew with CMS, 4 GB heap, 16 CPUs".
std::string describe_jvm(const JvmSpec& spec, const Launch& jvm);

}  // namespace jvmsim
