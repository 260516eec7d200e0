#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "study/scenario_file/json_text.hpp"

namespace jvmsim::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, bad_input = 2 };

/// To standard output. Throws if it cannot all be written.
void print(const std::string& text);
void print(const Json& value);

/// To standard error, each only once.
void warn(const std::vector<std::string>& warnings);

/// One line that the next replaces, and only on a terminal. An empty text clears it.
void show_progress(const std::string& text);

/// Throws if a file of that name exists and `force` was not given, or if its folder does not exist.
void require_writable(const std::string& path, bool force);

/// The file appears whole or not at all.
void write_file(const std::string& path, const std::string& text);
void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace jvmsim::cli
