#pragma once

#include <functional>

#include "study/run.hpp"

namespace jvmsim {

/// Gives the observers of the next run, of so many in all.
using Audience = std::function<std::vector<Observer*>(std::size_t runs)>;

/// The scenario's variants or, if `changes` has flags, the scenario before and after them. The first is the one that
/// the others are compared with. Without `runs`, a range is added wherever that is quick.
std::vector<Run> compare(const ScenarioFile& file, const Changes& changes, std::optional<int> runs,
                         const Audience& audience = {});

/// Whether a metric differs by more than chance or the model's own precision would explain.
bool differs(const Run& a, const Run& b, std::size_t metric);

}  // namespace jvmsim
