#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jvmsim {

/// The valid word nearest to `typed`, ignoring case; empty if none is near enough to be what was meant.
std::string nearest_spelling(std::string_view typed, const std::vector<std::string>& valid);

/// The end of an error message: the nearest valid word or, if none is near, the first few of them.
std::string spelling_hint(std::string_view typed, const std::vector<std::string>& valid);

}  // namespace jvmsim
