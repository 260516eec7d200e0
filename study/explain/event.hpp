#pragma once

#include <string>

#include "models/events.hpp"
#include "models/flags/launch.hpp"

namespace jvmsim {

/// Why a pause, a stall, a move of the high-water mark or an OutOfMemoryError happened: the JVM's rule with the event's
/// own numbers, as one paragraph. The same for a queue at a lock, an unloading, and what holds the loaders at the end.
/// Empty for any other event.
///
/// `jvm` is null for an event of a real log. The text then has only the numbers that a log gives.
std::string explain(Span when, const Event& event, const Launch* jvm);

/// "Full GC (Metadata GC Threshold)", "Mark raised to fit a class". Only for a pause, a stall, a move or an error.
std::string headline(const Event& event);

}  // namespace jvmsim
