#pragma once

#include <string>
#include <vector>

#include "models/scenario.hpp"

namespace jvmsim {

/// Changes what a real JVM cannot replay into the nearest thing that it can, and says what was changed.
std::vector<std::string> make_replayable(Scenario& scenario);

/// What must be added to the replay's own small JVM to reach the scenario's baseline.
struct Padding {
    Count classes = 0;
    Count methods_each = 0;
    Bytes heap = 0;
};

/// A replayable scenario, flattened into the words that replay/Replay.java reads.
/// `logger` is the Java class that logs exceptions.
std::string replay_words(const Scenario& scenario, const Padding& padding, const std::string& logger);

bool logs_exceptions(const Scenario& scenario);

}  // namespace jvmsim
