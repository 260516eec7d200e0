#pragma once

#include <string>
#include <vector>

#include "study/scenario_file/json_text.hpp"

namespace jvmsim::cli {

enum class Exit : int { done = 0, failed = 1, bad_input = 2 };

/// To standard output. Throws if it cannot all be written.
void print(const std::string& text);
void print(const Json& value);

/// To standard error, each only once.
void warn(const std::vector<std::string>& warnings);

enum class IfExists : bool { refuse, replace };

/// The file appears whole or not at all.
void write_file(const std::string& path, const std::string& text, IfExists if_exists);

}  // namespace jvmsim::cli
