#pragma once

#include <string>

#include "models/scenario.hpp"

namespace jvmsim {

/// What must be added to the replay's own small JVM to reach the scenario's baseline.
struct Padding {
    Count classes = 0;
    Count methods_each = 0;
    Bytes heap = 0;
};

/// A replayable scenario, flattened into the words that replay/Replay.java reads.
/// `logger` is the Java class that logs exceptions.
std::string replay_words(const Scenario& scenario, const Padding& padding, const std::string& logger);

}  // namespace jvmsim
