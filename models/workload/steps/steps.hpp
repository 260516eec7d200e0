#pragma once

#include "models/workload/actions.hpp"

namespace jvmsim {

/// Where a step stands.
struct Site {
    const Op& op;
    const Scenario& scenario;
    Jvm& jvm;
    /// How many times a second it is reached.
    std::function<double()> pace;

    [[nodiscard]] const Activity& activity() const { return scenario.activities[op.activity]; }
};

// One for each kind of step.
std::unique_ptr<Action> action_for(const Allocate& step, const Site& site);
std::unique_ptr<Action> action_for(const Define& step, const Site& site);
std::unique_ptr<Action> action_for(const Invoke& step, const Site& site);
std::unique_ptr<Action> action_for(const LogException& step, const Site& site);
std::unique_ptr<Action> action_for(const FindClass& step, const Site& site);
std::unique_ptr<Action> action_for(const Release& step, const Site& site);
std::unique_ptr<Action> action_for(const Compile& step, const Site& site);
std::unique_ptr<Action> action_for(const Wait& step, const Site& site);
std::unique_ptr<Action> action_for(const SystemGc& step, const Site& site);

/// The class search that an op makes, if it makes any.
ClassSearch search_of(const Op& op, const Scenario& scenario, const Costs& costs);

/// The part that so many bytes take of the room left before the next collection.
inline double heap_share(const Memory& memory, double bytes, Bytes object_size = 64) {
    return bytes > 0 ? bytes / real(std::max<Bytes>(memory.collector->room(object_size), 1)) : 0;
}

}  // namespace jvmsim
