#pragma once

#include <cstddef>
#include <vector>

namespace jvmsim::fit {

/// Finds the unknowns, none below zero, that satisfy weighted linear equations best.
class NonNegativeLeastSquares {
public:
    explicit NonNegativeLeastSquares(std::size_t unknowns) : unknowns_(unknowns) {}

    /// `weight` multiplies the equation's error before that is squared.
    void add(const std::vector<double>& factors, double target, double weight);

    /// By Lawson and Hanson's active set method.
    [[nodiscard]] std::vector<double> solve() const;

private:
    std::size_t unknowns_;
    /// Row by row.
    std::vector<double> factors_;
    std::vector<double> targets_;
};

}  // namespace jvmsim::fit
