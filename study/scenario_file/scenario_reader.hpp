#pragma once

#include "study/scenario_file/node.hpp"

namespace jvmsim {

inline constexpr int most_cpus = 4096;
inline constexpr Bytes least_memory = 16 * mib;
inline constexpr Bytes most_memory = 64 * (1024 * gib);

/// Everything of a scenario but its variants and expectations.
Scenario read_scenario(const Node& root);

// The parts that a variant may change too. Each overrides only what `node` gives.
void read_machine(const Node& node, JvmSpec& jvm);
void read_baseline(const Node& node, Baseline& baseline);
void read_costs(const Node& node, std::map<std::string, double>& costs);

/// Refuses a scenario that would never end.
void check_ends(const Node& root, const Scenario& scenario);

/// Adds a caveat for work that the run ends too soon to see.
void note_idleness(Scenario& scenario);

}  // namespace jvmsim
