#pragma once

#include <string>

#include "models/events.hpp"
#include "models/flags/launch.hpp"

namespace jvmsim {

/// Why a pause, a stall, a move of the high-water mark or an OutOfMemoryError happened: the JVM's rule with the event's
/// own numbers, as one paragraph. Empty for any other event.
///
/// `jvm` is null for an event of a real log. The text then has only the numbers that a log gives.
std::string explain(Span when, const Event& event, const Launch* jvm);

/// "Full GC (Metadata GC Threshold)", "Mark raised to fit a class". Empty where `explain` is.
std::string headline(const Event& event);

}  // namespace jvmsim
