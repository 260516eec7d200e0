#pragma once

#include <string>
#include <vector>

#include "models/flags/jdk_profile.hpp"
#include "models/metrics.hpp"

namespace jvmsim {

std::vector<std::string> logging_flags(const JdkProfile& jdk, const std::string& file);

/// Fills in the collection counts and pause times from `start` seconds of uptime on. It reads only what
/// `logging_flags` asks for, and is no general log reader.
void count_pauses(std::string log, double start, Metrics& metrics);

}  // namespace jvmsim
