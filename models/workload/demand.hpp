#pragma once

#include <algorithm>
#include <compare>
#include <vector>

#include "models/workload/program.hpp"

namespace jvmsim {

/// What one run of an op costs, for the time being.
struct OpCost {
    double nanos = 0;
    /// For a `find_class`, the share of runs that search.
    double accessor_share = 0;

    auto operator<=>(const OpCost&) const = default;
};

/// What a mean iteration of an activity needs, in seconds, with nothing in its way.
struct Demand {
    double cpu = 0;
    double sleep = 0;
    /// The part of `cpu` that class searches take, and for each loader the time for which they hold its busiest lock.
    double searching = 0;
    std::vector<double> locked{};
    /// The squared coefficient of variation of an iteration's time, roughly.
    double variability = 0;
    bool random = false;
    /// The sleep that takes most of the time.
    Wait main_sleep{};

    [[nodiscard]] double service() const { return cpu + sleep; }
    [[nodiscard]] double most_locked() const { return locked.empty() ? 0 : std::ranges::max(locked); }
};

/// The mean accessor frames on the stack when `op` runs.
double mean_frames(const Op& op, const std::vector<OpCost>& costs);

Demand demand_of(const Program& program, std::size_t activity, const std::vector<OpCost>& costs);

/// The CPU time of one call's inner steps, for a batchable `invoke`.
double inner_nanos(const Program& program, std::size_t invoke, const std::vector<OpCost>& costs);

}  // namespace jvmsim
