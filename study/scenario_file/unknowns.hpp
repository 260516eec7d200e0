#pragma once

#include <span>
#include <string_view>

#include "models/scenario.hpp"
#include "study/scenario_file/node.hpp"

namespace jvmsim {

/// Something about an application that its evidence did not show. A scenario lists these under "unknown".
struct Unknown {
    std::string_view name;
    /// Completes "The evidence does not tell ...".
    std::string_view what;
    /// What would.
    std::string_view remedy;
    /// A change leans on it if it sets a flag whose name holds one of these words.
    std::string_view flags;
    /// Metrics that have no value without it.
    std::string_view metrics{};
    /// The scenario has no guess in its place, so there is no answer at all.
    bool no_guess = false;
};

std::span<const Unknown> unknowns();

/// Gives a scenario, whose variant and command line are applied, its caveats and its untold metrics.
void read_unknowns(const Node& root, JdkVersion written_for, Scenario& scenario);

}  // namespace jvmsim
