#pragma once

#include <string>

#include "models/events.hpp"
#include "models/flags/launch.hpp"

namespace jvmsim {

/// What made the collector stop the world. `jvm` is null for a real log.
std::string why_paused(const Pause& pause, const Launch* jvm);

/// What the pause freed, promoted and unloaded.
std::string what_it_did(Duration length, const Pause& pause, const Launch* jvm);

}  // namespace jvmsim
