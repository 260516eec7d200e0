#include "study/sweep/sensitivity.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "study/sweep/watched.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t most_steps = 16;
/// In a sample, each fitted step gets about this many points to itself.
constexpr std::size_t points_per_step = 4;
constexpr double least_variation = 0.05;

}  // namespace

Sensitivity::Sensitivity(const SweepLayout& layout) : is_grid_(layout.is_grid()) {
    const std::size_t affordable =
        is_grid_ ? most_steps
                 : std::clamp<std::size_t>(layout.points / points_per_step / layout.axes.size(), 2, most_steps);
    for (const Axis& axis : layout.axes) {
        // Neighbouring numbers share a step. Every other value has its own, up to a limit.
        const std::vector<std::size_t> order = axis.in_order();
        const std::size_t ordered_steps = std::min(order.size(), affordable);
        const std::size_t first = first_column_.back();
        std::vector<std::size_t>& columns = column_of_.emplace_back(axis.values.size());
        for (std::size_t rank = 0; rank < order.size(); ++rank)
            columns[order[rank]] = first + rank * ordered_steps / order.size();
        std::size_t others = 0;
        for (std::size_t& column : columns) {
            if (column == 0) column = first + ordered_steps + others++ % most_steps;
        }
        first_column_.push_back(first + ordered_steps + std::min(others, most_steps));
    }
    fits_.push_back({{std::nullopt}});
    for (const Watched& watched : watched_metrics) fits_.push_back({{watched.metric.row}});
}

void Sensitivity::add(const SweepRow& row) {
    if (!row.refusal.empty()) return;
    std::vector<std::size_t> columns{0};
    for (std::size_t axis = 0; axis < row.positions.size(); ++axis)
        columns.push_back(column_of_[axis][row.positions[axis]]);
    const double lived = survived(row.metrics) ? 1 : 0;
    add(fits_[0], columns, lived, lived);
    // A run that ended early has figures for a shorter time, which cannot be compared.
    if (lived == 0) return;
    for (std::size_t index = 0; index < watched_metrics.size(); ++index) {
        const Watched& watched = watched_metrics[index];
        if (const auto value = row.metrics[watched.metric])
            add(fits_[index + 1], columns, *value, watched.scaled(*value));
    }
}

void Sensitivity::add(Fit& fit, const std::vector<std::size_t>& columns, double value, double scaled) const {
    const std::size_t width = first_column_.back();
    if (fit.gram.empty()) {
        fit = {{fit.range.metric, value, value}, std::vector(width * width, 0.0), std::vector(width, 0.0), 0, scaled};
    }
    fit.range.least = std::min(fit.range.least, value);
    fit.range.most = std::max(fit.range.most, value);
    const double y = scaled - fit.origin;
    fit.squares += y * y;
    for (const std::size_t a : columns) {
        fit.moments[a] += y;
        for (const std::size_t b : columns) fit.gram[a * width + b] += 1;
    }
}

Influence Sensitivity::solve(const Fit& fit) const {
    const auto width = static_cast<Eigen::Index>(first_column_.back());
    const Eigen::Map<const Eigen::MatrixXd> gram(fit.gram.data(), width, width);
    const Eigen::Map<const Eigen::VectorXd> moments(fit.moments.data(), width);
    // The sum of squares that is left when the columns from `first` up to `last` are not used.
    const auto unexplained = [&](std::size_t first, std::size_t last) {
        Eigen::VectorXd used = Eigen::VectorXd::Ones(width);
        used.segment(static_cast<Eigen::Index>(first), static_cast<Eigen::Index>(last - first)).setZero();
        Eigen::MatrixXd system = used.asDiagonal() * gram * used.asDiagonal();
        // Each axis's columns add up to the constant's, so the system needs a little help to be regular.
        system.diagonal().array() += 1e-6;
        const Eigen::VectorXd right = moments.cwiseProduct(used);
        return std::max(fit.squares - right.dot(system.llt().solve(right)), 0.0);
    };
    const double count = gram(0, 0);
    const double total = fit.squares - moments(0) * moments(0) / count;
    const double left = unexplained(0, 0);
    const double freedom = count - real(width) + static_cast<double>(column_of_.size());

    Influence influence = fit.range;
    influence.rest = 1;
    for (std::size_t axis = 0; axis < column_of_.size(); ++axis) {
        const std::size_t first = first_column_[axis];
        const std::size_t last = first_column_[axis + 1];
        // In a sample, every step also soaks up some of what is only chance.
        const double by_chance = is_grid_ ? 0 : left / std::max(freedom, 1.0) * static_cast<double>(last - first - 1);
        const double share = std::clamp((unexplained(first, last) - left - by_chance) / total, 0.0, 1.0);
        influence.shares.push_back(std::round(share * 1000) / 1000);
        influence.rest -= share;
    }
    influence.rest = std::round(std::max(influence.rest, 0.0) * 1000) / 1000;
    return influence;
}

std::vector<Influence> Sensitivity::influences() const {
    std::vector<Influence> all;
    for (std::size_t index = 0; index < fits_.size(); ++index) {
        const Influence& range = fits_[index].range;
        const double floor = index == 0 ? 0 : watched_metrics[index - 1].floor;
        if (range.most + floor > (range.least + floor) * (1 + least_variation)) all.push_back(solve(fits_[index]));
    }
    return all;
}

}  // namespace jvmsim
