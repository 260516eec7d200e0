#pragma once

#include <optional>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace jvmsim {

/// How much of the variation in one figure each axis explains.
struct Influence {
    /// A row of `metric_table`, over the points that survived. None for survival itself, over those that started.
    std::optional<std::size_t> metric;
    double least = 0;
    double most = 0;
    /// For each axis, from 0 to 1.
    std::vector<double> shares{};
    /// What no axis explains alone: interactions, and chance.
    double rest = 0;
};

/// Fits each figure's logarithm as a sum of one step function for each axis, by least squares. An axis's share is the
/// variance that the fit loses without it; on a full grid, that is its first-order Sobol index.
/// Only the normal equations are kept, so memory does not grow with the rows.
class Sensitivity {
public:
    explicit Sensitivity(const SweepLayout& layout);

    void add(const SweepRow& row);

    /// Of the figures that vary by more than 5%.
    [[nodiscard]] std::vector<Influence> influences() const;

private:
    struct Fit {
        Influence range;
        /// X'X, X'y and y'y, with y counted from its first value. Column 0 is the constant.
        std::vector<double> gram{};
        std::vector<double> moments{};
        double squares = 0;
        double origin = 0;
    };

    void add(Fit& fit, const std::vector<std::size_t>& columns, double value, double scaled) const;
    [[nodiscard]] Influence solve(const Fit& fit) const;

    bool is_grid_;
    /// For each axis and position, the column of its step.
    std::vector<std::vector<std::size_t>> column_of_;
    /// Each axis's first column, and then the number of columns.
    std::vector<std::size_t> first_column_{1};
    /// Survival, and then the watched metrics.
    std::vector<Fit> fits_;
};

}  // namespace jvmsim
