#include "notebooks-export/report/sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "notebooks-export/sweep_text.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// Heat maps are kept for each pair of so many axes.
constexpr std::size_t most_mapped_axes = 10;
constexpr std::size_t never_pooled = 10;
constexpr std::size_t most_cliffs_told = 12;
constexpr std::size_t most_cliffs_drawn = 500;

std::size_t most_places(const SweepLayout& layout, std::size_t axes) {
    if (axes == 1) return 200;
    // A sample must be able to fill its heat map.
    return layout.is_grid() ? 32
                            : std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(layout.points / 2)), 4, 32);
}

/// From the least to the greatest, and then those without a number.
std::vector<std::size_t> positions_in_order(const Axis& axis) {
    std::vector<std::size_t> order = axis.in_order();
    for (std::size_t position = 0; position < axis.values.size(); ++position) {
        if (!axis.values[position].number) order.push_back(position);
    }
    return order;
}

/// The figure that varies by the largest factor, if any varies.
const Influence* widest_of(const SweepResult& result) {
    const Influence* widest = nullptr;
    for (const Influence& each : result.influences) {
        if (each.metric && (widest == nullptr || each.most * widest->least > widest->most * each.least)) widest = &each;
    }
    return widest;
}

/// Rows of `watched_metrics`: those with a cliff, those that vary, and otherwise the longest pause.
std::vector<std::size_t> figures_of(const SweepResult& result) {
    std::vector<std::size_t> figures;
    const auto add = [&](std::optional<std::size_t> metric) {
        for (std::size_t row = 0; row < watched_metrics.size(); ++row) {
            if (watched_metrics[row].metric.row == metric && std::ranges::count(figures, row) == 0)
                figures.push_back(row);
        }
    };
    for (const Cliff& cliff : result.cliffs) {
        // How long the JVM lives is the curve of a cliff at which it dies.
        const bool dies = cliff.failure != Outcome::completed && cliff.failure != Outcome::vm_refused;
        add(dies ? Metric("elapsed_s").row : cliff.metric);
    }
    if (const Influence* const widest = widest_of(result)) add(widest->metric);
    for (const Influence& influence : result.influences) add(influence.metric);
    if (figures.empty()) add(Metric("pause_max_s").row);
    return figures;
}

std::string finding_of(const SweepResult& result) {
    if (!result.cliffs.empty()) return sentence_of(result.cliffs.front(), result.layout);
    const Influence* const widest = widest_of(result);
    if (widest == nullptr) {
        const bool all_survive = result.finished == result.layout.points && result.influences.empty() &&
                                 result.outcomes.size() == 1 && result.outcomes.contains(Outcome::completed);
        return all_survive ? "No axis matters: latency, pauses, collections and memory all stay within 5%."
                           : sentence_of_outcomes(result);
    }
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(widest->shares) - widest->shares.begin());
    const MetricSpec& metric = metric_table[*widest->metric];
    return fmt::format("There is no cliff. The figure that moves most is {}: from {}, mainly with {}.", metric.label,
                       format_range(widest->least, widest->most, metric.unit), result.layout.axes[axis].name);
}

}  // namespace

void SweepCharts::Tally::add(const Metrics& metrics) {
    ++runs;
    for (std::size_t row = 0; row < watched_metrics.size(); ++row) {
        const std::optional<double> value = metrics[watched_metrics[row].metric];
        if (!value) continue;
        least[row] = told[row]++ == 0 ? *value : std::min(least[row], *value);
        most[row] = std::max(most[row], *value);
        scaled_sum[row] += watched_metrics[row].scaled(*value);
    }
}

SweepCharts::SweepCharts(const SweepLayout& layout) : places_(layout.axes.size()), labels_(layout.axes.size()) {
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis) {
        if (layout.axes[axis].values.size() > 1) varied_.push_back(axis);
    }
    if (varied_.empty()) varied_.push_back(0);
    for (const std::size_t axis : varied_) {
        const std::vector<std::size_t> order = positions_in_order(layout.axes[axis]);
        const std::size_t count =
            order.size() <= never_pooled ? order.size() : std::min(order.size(), most_places(layout, varied_.size()));
        places_[axis].resize(order.size());
        for (std::size_t rank = 0; rank < order.size(); ++rank) {
            const std::size_t place = places_[axis][order[rank]] = rank * count / order.size();
            const std::string& text = layout.axes[axis].values[order[rank]].text;
            if (place == labels_[axis].size()) {
                labels_[axis].push_back(text);
            } else if ((rank + 1) * count / order.size() > place) {
                labels_[axis].back() += "–" + text;
            }
        }
    }
}

void SweepCharts::add(const SweepRow& row) {
    for (std::size_t first = 0; first < varied_.size(); ++first) {
        for (std::size_t second = first; second < std::min(std::max(most_mapped_axes, first + 1), varied_.size());
             ++second) {
            const auto [a, b] = Pair{varied_[first], varied_[second]};
            Cell& cell = cells_[{a, b}][{places_[a][row.positions[a]], places_[b][row.positions[b]]}];
            (survived(row.metrics) ? cell.survivors : cell.failures).add(row.metrics);
        }
    }
}

Json SweepCharts::json_of_cells(Pair axes, const std::vector<std::size_t>& figures) const {
    Json cells = Json::array();
    const bool swapped = axes.first > axes.second;
    const auto found = cells_.find(std::minmax(axes.first, axes.second));
    if (found == cells_.end()) return cells;
    for (const auto& [at, cell] : found->second) {
        const Tally& tally = cell.survivors.runs > 0 ? cell.survivors : cell.failures;
        Json& json = cells.emplace_back(Json{{"at", swapped ? Pair{at.second, at.first} : at},
                                             {"runs", cell.survivors.runs + cell.failures.runs},
                                             {"failed", cell.failures.runs}});
        for (const std::size_t row : figures) {
            const bool told = tally.told[row] > 0;
            const double typical =
                told ? watched_metrics[row].unscaled(tally.scaled_sum[row] / real(tally.told[row])) : 0;
            json["typical"].push_back(told ? Json(std::clamp(typical, tally.least[row], tally.most[row])) : Json());
            json["least"].push_back(told ? Json(tally.least[row]) : Json());
            json["most"].push_back(told ? Json(tally.most[row]) : Json());
        }
    }
    return cells;
}

Json SweepCharts::json_of_charts(const SweepResult& result) const {
    static constexpr std::array<std::string_view, 4> units{"count", "bytes", "seconds", "share"};
    const std::vector<std::size_t> figures = figures_of(result);
    std::vector<double> weights(places_.size());
    for (const Influence& influence : result.influences) {
        for (const std::size_t axis : varied_) weights[axis] += influence.shares[axis];
    }
    std::vector<std::size_t> axes = varied_;
    std::ranges::stable_sort(axes, std::greater{}, [&](std::size_t axis) { return weights[axis]; });
    const auto rank_of = [&](std::size_t axis) { return std::ranges::find(axes, axis) - axes.begin(); };

    Json charts{{"axes", Json::array()}, {"figures", Json::array()}, {"cliffs", Json::array()}};
    for (const std::size_t axis : axes) {
        const Axis& of = result.layout.axes[axis];
        charts["axes"].push_back({{"name", of.name},
                                  {"labels", labels_[axis]},
                                  {"ordered", of.in_order().size() > 1},
                                  {"cells", json_of_cells({axis, axis}, figures)}});
    }
    for (const std::size_t row : figures) {
        const MetricSpec& metric = metric_table[watched_metrics[row].metric.row];
        const bool is_life = watched_metrics[row].metric.row == Metric("elapsed_s").row;
        charts["figures"].push_back({{"label", is_life ? "how long the run lasts" : metric.label},
                                     {"unit", units[static_cast<std::size_t>(metric.unit)]}});
    }
    if (axes.size() > 1 && cells_.contains(std::minmax(axes[0], axes[1]))) {
        // Numbers run across the page, and so does the longer of two such axes.
        const auto width = [&](std::size_t axis) { return result.layout.axes[axis].in_order().size(); };
        const Pair map = width(axes[1]) > width(axes[0]) ? Pair{axes[1], axes[0]} : Pair{axes[0], axes[1]};
        charts["map"] = {{"x", rank_of(map.first)}, {"y", rank_of(map.second)}, {"cells", json_of_cells(map, figures)}};
    }
    for (const Cliff& cliff : result.cliffs) {
        if (charts["cliffs"].size() == most_cliffs_drawn) break;
        const auto figure = std::ranges::find(
            figures, cliff.metric, [](std::size_t row) { return std::optional(watched_metrics[row].metric.row); });
        std::vector<std::size_t> where;
        for (const std::size_t axis : cliff.where.empty() ? std::vector<std::size_t>{} : axes)
            where.push_back(places_[axis][cliff.where[axis]]);
        charts["cliffs"].push_back({{"axis", rank_of(cliff.axis)},
                                    {"good", places_[cliff.axis][cliff.good]},
                                    {"bad", places_[cliff.axis][cliff.bad]},
                                    {"figure", cliff.metric ? Json(figure - figures.begin()) : Json()},
                                    {"where", where}});
    }
    return charts;
}

Report SweepCharts::report(const SweepResult& result) const {
    Report report{result.title.empty() ? "A sweep" : result.title, {finding_of(result)}};
    if (report.finding.text != sentence_of_outcomes(result)) report.notes.push_back(sentence_of_outcomes(result));
    for (const auto& [reason, count] : result.refusals)
        report.notes.push_back(fmt::format("{} would not start: {}", format_count(static_cast<Count>(count)), reason));
    if (!result.cliffs.empty()) {
        Report::Table& cliffs = report.tables.emplace_back(Report::Table{"Cliffs", {{}}});
        for (const Cliff& cliff : result.cliffs) {
            if (cliffs.rows.size() <= most_cliffs_told) cliffs.rows.push_back({sentence_of(cliff, result.layout)});
        }
        if (result.cliffs.size() > most_cliffs_told)
            cliffs.note = fmt::format("--json lists all {}.", result.cliffs.size());
    }
    if (!result.influences.empty() && varied_.size() > 1)
        report.tables.push_back({"What matters", table_of_influences(result), "Each axis's share of the variation."});
    report.tables.push_back({"Points", table_of_points(result.layout, result.rows)});
    if (result.rows.size() < result.finished)
        report.tables.back().note = fmt::format("These are the first {}; --csv writes them all.", result.rows.size());
    report.sweep = std::make_shared<const Json>(json_of_charts(result));
    return report;
}

}  // namespace jvmsim
