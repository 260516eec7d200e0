#pragma once

#include "study/fit/fit.hpp"

namespace jvmsim {

/// `file` is where the scenario was written.
std::string text_of_fit(const Fit& fit, const std::string& file);
Json json_of_fit(const Fit& fit, const std::string& file);

/// For a command that fitted a log on its way: where the fit is poor.
std::vector<std::string> warnings_about(const Fit& fit, const std::string& log);

}  // namespace jvmsim
