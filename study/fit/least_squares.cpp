#include "study/fit/least_squares.hpp"

#include <Eigen/Cholesky>

namespace jvmsim::fit {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

void NonNegativeLeastSquares::add(const std::vector<double>& factors, double target, double weight) {
    for (const double factor : factors) factors_.push_back(factor * weight);
    targets_.push_back(target * weight);
}

std::vector<double> NonNegativeLeastSquares::solve() const {
    const auto size = static_cast<Index>(unknowns_);
    const auto rows = static_cast<Index>(targets_.size());
    // Columns of equal length make one tolerance fit all of them.
    MatrixXd columns = Eigen::Map<const MatrixXd>(factors_.data(), size, rows);
    const VectorXd scale = columns.rowwise().norm().cwiseMax(1e-150).cwiseInverse();
    columns = scale.asDiagonal() * columns;
    const MatrixXd gram = columns.lazyProduct(columns.transpose());
    const VectorXd moments = columns.lazyProduct(Eigen::Map<const VectorXd>(targets_.data(), rows));

    VectorXd solution = VectorXd::Zero(size);
    VectorXd free = VectorXd::Zero(size);
    for (Index round = 0; round < 4 * size; ++round) {
        Index steepest = 0;
        const VectorXd slopes = (moments - gram.lazyProduct(solution)).cwiseProduct(VectorXd::Ones(size) - free);
        if (!(slopes.maxCoeff(&steepest) > 1e-10 * moments.norm())) break;
        free[steepest] = 1;
        // Walk towards the best values of the free unknowns. One that reaches zero on the way is bound again.
        for (Index blocking = 0; blocking >= 0;) {
            MatrixXd system = free.asDiagonal() * gram * free.asDiagonal();
            system.diagonal().array() += 1 + 1e-12 - free.array();
            const VectorXd best = system.ldlt().solve(moments.cwiseProduct(free));
            double way = 1;
            blocking = -1;
            for (Index at = 0; at < size; ++at) {
                if (free[at] == 0 || best[at] >= 0 || solution[at] / (solution[at] - best[at]) > way) continue;
                way = solution[at] / (solution[at] - best[at]);
                blocking = at;
            }
            solution = (solution + way * (best - solution)).cwiseMax(0);
            if (blocking >= 0) solution[blocking] = free[blocking] = 0;
        }
    }
    solution = solution.cwiseProduct(scale);
    return {solution.begin(), solution.end()};
}

}  // namespace jvmsim::fit
