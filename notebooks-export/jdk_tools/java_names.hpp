#pragma once

#include <string>
#include <string_view>

#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

// The Java classes that stand for the parts of a scenario. The application's own are in the package "app".

/// "error page" becomes "app.ErrorPage".
std::string class_for(std::string_view name);

/// Of one of the scenario's long-lived loaders.
std::string loader_class(const Scenario& scenario, std::size_t loader, const JdkProfile& jdk);

/// "sun.reflect" or "jdk.internal.reflect".
std::string_view reflection_package(const JdkProfile& jdk);

}  // namespace jvmsim
