#pragma once

#include "study/scenario_file/node.hpp"

namespace jvmsim {

/// Everything of a scenario but its variants and expectations.
Scenario read_scenario(const Node& root);

// The parts that a variant may change too. Each overrides only what `node` gives.
void read_machine(const Node& node, JvmSpec& jvm);
void read_baseline(const Node& node, Baseline& baseline);
void read_costs(const Node& node, std::map<std::string, double>& costs);

/// Refuses a scenario that would never end.
void check_ends(const Node& root, const Scenario& scenario);

}  // namespace jvmsim
