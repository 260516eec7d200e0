#include "study/sweep/cliffs.hpp"

#include <algorithm>

namespace jvmsim {
namespace {

/// A figure jumps if it changes this many times more than the axis does.
constexpr double steep = 3;
/// In a sample, so many runs in a row must agree before that is more than luck.
constexpr int convincing_runs = 12;

bool same_edge(const Cliff& a, const Cliff& b) {
    return a.good == b.good && a.bad == b.bad && a.metric == b.metric && a.failure == b.failure;
}

}  // namespace

CliffFinder::CliffFinder(const SweepLayout& layout) : layout_(layout), lines_(layout.axes.size()) {}

void CliffFinder::add(const SweepRow& row) {
    // A flag that the JVM refuses is told as such, and says nothing about memory.
    if (!row.refusal.empty()) return;
    for (std::size_t axis = 0; axis < lines_.size(); ++axis) {
        const std::size_t size = layout_.axes[axis].values.size();
        std::vector<std::size_t> where;
        if (layout_.is_grid() && layout_.points > size && layout_.points / size <= most_lines) {
            where = row.positions;
            where[axis] = 0;
        }
        Tally& tally = lines_[axis].try_emplace(std::move(where), size).first->second[row.positions[axis]];
        if (!survived(row.metrics)) {
            if (tally.failures++ == 0) tally.failure = row.metrics.outcome;
            continue;
        }
        ++tally.survivors;
        for (std::size_t index = 0; index < watched_metrics.size(); ++index) {
            const Watched& watched = watched_metrics[index];
            tally.sums[index] += static_cast<float>(watched.scaled(row.metrics[watched.metric].value_or(0)));
        }
    }
}

/// From each end, finds how far all runs survive, and how far all fail.
std::vector<Cliff> CliffFinder::failures_along(std::size_t axis, const std::vector<Tally>& line) const {
    std::vector<std::size_t> order = layout_.axes[axis].in_order();
    std::erase_if(order, [&](std::size_t at) { return line[at].survivors + line[at].failures == 0; });
    std::vector<Cliff> found;
    for (int end = 0; end < 2; ++end, std::ranges::reverse(order)) {
        for (const bool surviving : {true, false}) {
            int runs = 0;
            std::size_t rank = 0;
            for (; rank < order.size() && (surviving ? line[order[rank]].failures : line[order[rank]].survivors) == 0;
                 ++rank) {
                runs += line[order[rank]].survivors + line[order[rank]].failures;
            }
            if (rank == 0 || rank == order.size()) continue;
            if (!layout_.is_grid()) {
                // The chance of so long a streak, if this axis made no difference.
                double alike = 0;
                double all = 0;
                for (const Tally& tally : line) {
                    alike += surviving ? tally.survivors : tally.failures;
                    all += tally.survivors + tally.failures;
                }
                if (std::pow(alike / all, runs) > std::pow(0.5, convincing_runs)) continue;
            }
            const std::size_t good = order[surviving ? rank - 1 : rank];
            const std::size_t bad = order[surviving ? rank : rank - 1];
            const Cliff cliff{.axis = axis,
                              .good = good,
                              .bad = bad,
                              .failure = line[bad].failure,
                              .all_survive = surviving,
                              .all_fail = !surviving};
            const auto known = std::ranges::find_if(found, [&](const Cliff& other) { return same_edge(cliff, other); });
            if (known == found.end()) {
                found.push_back(cliff);
            } else {
                known->all_survive = known->all_survive || surviving;
                known->all_fail = known->all_fail || !surviving;
            }
        }
    }
    return found;
}

/// The steepest step of each figure, if it is steep enough. A sample's neighbours differ in everything, so it has none.
std::vector<Cliff> CliffFinder::jumps_along(std::size_t axis, const std::vector<Tally>& line) const {
    std::vector<Cliff> found;
    if (!layout_.is_grid()) return found;
    const std::vector<Axis::Value>& values = layout_.axes[axis].values;
    const std::vector<std::size_t> order = layout_.axes[axis].in_order();
    for (std::size_t index = 0; index < watched_metrics.size(); ++index) {
        const Watched& watched = watched_metrics[index];
        const auto mean = [&](std::size_t at) { return double{line[at].sums[index]} / line[at].survivors; };
        std::optional<Cliff> steepest;
        double least = std::log(steep);
        for (std::size_t rank = 1; rank < order.size(); ++rank) {
            const std::size_t low = order[rank - 1];
            const std::size_t high = order[rank];
            // Means over different sets of lines would differ for that reason alone.
            if (line[low].survivors == 0 || line[low].survivors != line[high].survivors) continue;
            const double stride = *values[low].number > 0 ? std::log(*values[high].number / *values[low].number) : 0;
            const double excess = std::abs(mean(high) - mean(low)) - std::min(stride, std::log(steep));
            if (excess <= least) continue;
            least = excess;
            const auto [good, bad] = mean(low) < mean(high) ? std::pair(low, high) : std::pair(high, low);
            const auto figure = [&](std::size_t at) {
                const double value = watched.unscaled(mean(at));
                const bool is_count = metric_table[watched.metric.row].unit == MetricSpec::Unit::count;
                return is_count ? std::round(value) : value < watched.floor * 1e-4 ? 0 : value;
            };
            steepest = {axis, good, bad, watched.metric.row, figure(good), figure(bad)};
        }
        if (steepest) found.push_back(*steepest);
    }
    return found;
}

std::vector<Cliff> CliffFinder::cliffs() const {
    std::vector<Cliff> all;
    for (std::size_t axis = 0; axis < lines_.size(); ++axis) {
        std::vector<Cliff> found;
        for (const auto& [where, line] : lines_[axis]) {
            for (const std::vector<Cliff>& some : {failures_along(axis, line), jumps_along(axis, line)}) {
                for (const Cliff& cliff : some) found.emplace_back(cliff).where = where;
            }
        }
        for (const Cliff& cliff : found) {
            const auto is_same = [&](const Cliff& other) { return other.axis == axis && same_edge(cliff, other); };
            const bool is_everywhere =
                !cliff.metric && !cliff.where.empty() &&
                static_cast<std::size_t>(std::ranges::count_if(found, is_same)) * layout_.axes[axis].values.size() ==
                    layout_.points;
            if (!is_everywhere) {
                all.push_back(cliff);
            } else if (std::ranges::none_of(all, is_same)) {
                all.emplace_back(cliff).where.clear();
            }
        }
    }
    std::ranges::stable_partition(all, [](const Cliff& cliff) { return !cliff.metric; });
    return all;
}

}  // namespace jvmsim
