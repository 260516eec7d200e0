#pragma once

#include <array>
#include <map>
#include <span>

#include "models/costs.hpp"
#include "study/for_each.hpp"
#include "study/verify/agreement.hpp"

namespace jvmsim {

/// Every cost, for each measured release.
using CostProfile = std::array<std::array<double, measured_releases>, cost_table.size()>;

CostProfile built_in_profile();

/// Finds the costs under which the simulator best repeats real runs.
///
/// It minimises the errors in the logarithms, each in units of its tolerance, by Levenberg-Marquardt steps with a
/// Jacobian taken through the simulator itself. A Cauchy loss keeps a case that the rules get wrong from bending the
/// costs, and a prior holds each cost near its guess and the releases near each other.
struct CostFit {
    struct Sitting {
        std::span<const MeasuredCase> cases;
        /// Its machine may have been faster or slower than the others, by one factor that is fitted too.
        bool own_speed = false;
    };

    std::vector<Sitting> sittings;
    /// What to match, and how closely.
    std::vector<Tolerance> targets;
    /// Rows of `cost_table` that may change.
    std::vector<std::size_t> free_costs;
    /// The prior's deviations in natural logarithms: from `centre`, and between releases.
    double doubt = 1;
    double release_doubt = 0.3;
    CostProfile centre{};
    /// The relative change with which slopes are measured.
    double probe = 0.2;
    int steps = 6;

    [[nodiscard]] CostProfile solve(const CostProfile& start, const ForEach& for_each) const;
};

/// The times of the built-in profile, refitted to one machine from what `verify` measured on it.
std::map<std::string, double> costs_for_machine(const MeasuredCase& measured);

}  // namespace jvmsim
