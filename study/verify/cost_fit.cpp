#include "study/verify/cost_fit.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "models/flags/launch.hpp"
#include "models/simulate.hpp"

namespace jvmsim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr auto releases = static_cast<Index>(measured_releases);

Index index(std::size_t value) { return static_cast<Index>(value); }

/// Whether a cost can matter under this collector; its name says whose it is.
bool concerns(std::string_view cost, CollectorKind collector) {
    if (cost.starts_with("parnew_")) return collector == CollectorKind::cms;
    return std::ranges::none_of(collector_names, [&](const CollectorName& other) {
        return other.kind != collector && cost.starts_with(other.name);
    });
}

/// The unknowns are the logarithms of the free costs, release by release, and then of each sitting's speed.
class Problem {
public:
    Problem(const CostFit& fit, const CostProfile& start, const ForEach& for_each)
        : fit_(fit), start_(start), for_each_(for_each) {
        for (std::size_t sitting = 0; sitting < fit.sittings.size(); ++sitting) {
            for (const MeasuredCase& measured : fit.sittings[sitting].cases) {
                const Launch jvm = launch(measured.scenario.jvm);
                cases_.push_back({&measured, sitting, index(jvm.jdk->column), jvm.collector});
            }
        }
    }

    [[nodiscard]] Index costs() const { return std::ssize(fit_.free_costs) * releases; }
    [[nodiscard]] Index size() const { return costs() + std::ssize(fit_.sittings); }

    [[nodiscard]] VectorXd logarithms(const CostProfile& profile) const {
        VectorXd x = VectorXd::Zero(size());
        for (Index i = 0; i < costs(); ++i) x[i] = std::log(std::max(profile[row_of(i)][column_of(i)], 1e-6));
        return x;
    }

    [[nodiscard]] CostProfile profile(const VectorXd& x) const {
        CostProfile result = start_;
        for (Index i = 0; i < costs(); ++i) result[row_of(i)][column_of(i)] = std::exp(x[i]);
        return result;
    }

    /// The prior as a quadratic form about the centre.
    [[nodiscard]] MatrixXd prior() const {
        const MatrixXd mean = MatrixXd::Constant(releases, releases, 1.0 / releases);
        const MatrixXd block =
            mean / (releases * fit_.doubt * fit_.doubt) +
            (MatrixXd::Identity(releases, releases) - mean) / (fit_.release_doubt * fit_.release_doubt);
        MatrixXd form = MatrixXd::Identity(size(), size());
        for (Index i = 0; i < costs(); i += releases) form.block(i, i, releases, releases) = block;
        return form;
    }

    [[nodiscard]] double loss(const VectorXd& x) const {
        VectorXd losses(cases_.size());
        for_each_(cases_.size(),
                  [&](std::size_t i) { losses[index(i)] = errors(cases_[i], x).array().square().log1p().sum(); });
        return losses.sum() * sharpness;
    }

    /// Adds the cases' part of the normal equations.
    void linearise(const VectorXd& x, MatrixXd& curvature, VectorXd& gradient) const {
        std::vector<std::pair<MatrixXd, VectorXd>> parts(cases_.size());
        for_each_(cases_.size(), [&](std::size_t i) { parts[i] = weighted_slopes(cases_[i], x); });
        for (const auto& [slopes, error] : parts) {
            curvature.noalias() += slopes.transpose().lazyProduct(slopes);
            gradient.noalias() += slopes.transpose().lazyProduct(error);
        }
    }

private:
    struct Case {
        const MeasuredCase* measured;
        std::size_t sitting;
        Index release;
        CollectorKind collector;
    };

    /// A tolerance is about two standard deviations.
    static constexpr double sharpness = 4;

    [[nodiscard]] std::size_t row_of(Index unknown) const {
        return fit_.free_costs[static_cast<std::size_t>(unknown / releases)];
    }
    static std::size_t column_of(Index unknown) { return static_cast<std::size_t>(unknown % releases); }

    [[nodiscard]] VectorXd errors(const Case& one, const VectorXd& x) const {
        Scenario scenario = one.measured->scenario;
        const CostProfile values = profile(x);
        const double speed = fit_.sittings[one.sitting].own_speed ? std::exp(x[costs() + index(one.sitting)]) : 1;
        for (std::size_t row = 0; row < cost_table.size(); ++row) {
            const bool is_time = cost_table[row].unit == CostEntry::Unit::nanos;
            scenario.costs.emplace(cost_table[row].name,
                                   values[row][static_cast<std::size_t>(one.release)] * (is_time ? speed : 1));
        }
        const Metrics predicted = simulate(scenario);
        VectorXd result = VectorXd::Zero(std::ssize(fit_.targets));
        for (std::size_t i = 0; i < fit_.targets.size(); ++i) {
            const Tolerance& target = fit_.targets[i];
            for (const Agreement& found : agreements(predicted, one.measured->runs, {&target, 1})) {
                const auto level = [&](double value) {
                    return std::log(value + target.absolute / target.relative + 1e-9);
                };
                const double half_range = (level(found.most) - level(found.least)) / 2;
                result[index(i)] = (level(found.predicted.value_or(0)) - level(found.least) - half_range) /
                                   (target.relative + half_range);
            }
        }
        return result;
    }

    [[nodiscard]] std::pair<MatrixXd, VectorXd> weighted_slopes(const Case& one, const VectorXd& x) const {
        const VectorXd error = errors(one, x);
        MatrixXd slopes = MatrixXd::Zero(error.size(), size());
        const auto measure = [&](Index unknown) {
            VectorXd moved = x;
            moved[unknown] += fit_.probe;
            const VectorXd up = errors(one, moved) - error;
            if (up.isZero(1e-9)) return;
            moved[unknown] -= 2 * fit_.probe;
            const VectorXd down = error - errors(one, moved);
            // Counts jump. Only a slope that both sides show is trusted.
            const auto gentler = up.array().abs().min(down.array().abs()) * up.array().sign();
            slopes.col(unknown) = (up.array() * down.array() > 0).select(gentler, 0) / fit_.probe;
        };
        for (Index unknown = one.release; unknown < costs(); unknown += releases) {
            if (concerns(cost_table[row_of(unknown)].name, one.collector)) measure(unknown);
        }
        measure(costs() + index(one.sitting));
        const VectorXd weights = (sharpness / (1 + error.array().square())).sqrt();
        return {weights.asDiagonal() * slopes, weights.cwiseProduct(error)};
    }

    const CostFit& fit_;
    const CostProfile& start_;
    const ForEach& for_each_;
    std::vector<Case> cases_;
};

}  // namespace

CostProfile built_in_profile() {
    CostProfile profile{};
    for (const JdkProfile& jdk : jdk_profiles()) {
        const Costs costs(jdk, {});
        for (std::size_t row = 0; row < cost_table.size(); ++row) profile[row][jdk.column] = costs.at(row);
    }
    return profile;
}

CostProfile CostFit::solve(const CostProfile& start, const ForEach& for_each) const {
    const Problem problem(*this, start, for_each);
    const MatrixXd prior = problem.prior();
    const VectorXd middle = problem.logarithms(centre);
    const auto total_loss = [&](const VectorXd& x) {
        return problem.loss(x) + (x - middle).dot(prior.lazyProduct(x - middle));
    };
    VectorXd x = problem.logarithms(start);
    double best = total_loss(x);
    for (int step = 0; step < steps; ++step) {
        MatrixXd curvature = prior;
        VectorXd gradient = prior.lazyProduct(x - middle);
        problem.linearise(x, curvature, gradient);
        const VectorXd from = x;
        for (const double damping : {0.0, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0}) {
            MatrixXd damped = curvature;
            damped.diagonal().array() += damping;
            const VectorXd candidate = from - VectorXd(damped.ldlt().solve(gradient)).cwiseMax(-1.5).cwiseMin(1.5);
            const double loss = total_loss(candidate);
            if (loss >= best) continue;
            best = loss;
            x = candidate;
        }
        if (x == from) break;
    }
    return problem.profile(x);
}

std::map<std::string, double> costs_for_machine(const MeasuredCase& measured) {
    // First the one factor that suits the whole machine, since a single scenario exercises few of the costs.
    const Metrics predicted = simulate(measured.scenario);
    double logarithms = 0;
    double clues = 0;
    for (const Agreement& time :
         agreements(predicted, measured.runs, std::span(time_tolerances).first(measured.paced() ? 1 : 2))) {
        if (time.predicted.value_or(0) < 0.005 || time.least <= 0) continue;
        logarithms += std::log(time.middle() / time.predicted.value_or(1));
        ++clues;
    }
    CostFit fit{.sittings = {{{&measured, 1}}},
                .targets = {time_tolerances.begin(), time_tolerances.end()},
                .free_costs = {},
                .doubt = 0.3,
                .centre = built_in_profile(),
                .steps = 3};
    for (std::size_t row = 0; row < cost_table.size(); ++row) {
        if (cost_table[row].unit != CostEntry::Unit::nanos) continue;
        fit.free_costs.push_back(row);
        for (double& cost : fit.centre[row]) cost *= std::exp(logarithms / std::max(clues, 1.0));
    }
    const CostProfile profile = fit.solve(fit.centre, in_turn);
    std::map<std::string, double> costs;
    const std::size_t release = profile_for(measured.scenario.jvm.jdk).column;
    for (const std::size_t row : fit.free_costs) {
        costs.emplace(cost_table[row].name, std::stod(fmt::format("{:.3g}", profile[row][release])));
    }
    return costs;
}

}  // namespace jvmsim
