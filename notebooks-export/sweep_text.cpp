#include "notebooks-export/sweep_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/quantities.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t most_jumps_shown = 10;

Count count_of(std::size_t count) { return static_cast<Count>(count); }

std::string figure(const SweepRow& row, std::size_t metric) {
    return format_metric(row.metrics.values[metric], metric_table[metric].unit);
}

std::vector<std::size_t> metrics_worth_showing(std::span<const SweepRow> rows) {
    static constexpr std::array<Metric, 4> always{"latency_p99_s", "pause_max_s", "gc_overhead", "full_gcs"};
    std::vector<std::size_t> metrics;
    const auto add_if_varied = [&](Metric metric) {
        double least = real(unlimited);
        double most = 0;
        for (const SweepRow& row : rows) {
            least = std::min(least, row.metrics[metric].value_or(least));
            most = std::max(most, row.metrics[metric].value_or(most));
        }
        if (most > least * 1.05 || std::ranges::count(always, metric.row, &Metric::row) > 0)
            metrics.push_back(metric.row);
    };
    for (const Watched& watched : watched_metrics) add_if_varied(watched.metric);
    add_if_varied("failed_iterations");
    return metrics;
}

std::string percent(double share) { return share < 0.005 ? "-" : fmt::format("{:.0f}%", share * 100); }

std::string place_of(const Cliff& cliff, const SweepLayout& layout) {
    std::vector<std::string> others;
    for (std::size_t index = 0; index < cliff.where.size(); ++index) {
        const Axis& axis = layout.axes[index];
        if (index != cliff.axis && axis.values.size() > 1)
            others.push_back(fmt::format("{}={}", axis.name, axis.values[cliff.where[index]].text));
    }
    return others.empty() ? "" : fmt::format(" (at {})", fmt::join(others, ", "));
}

}  // namespace

std::vector<Row> table_of_points(const SweepLayout& layout, std::span<const SweepRow> rows,
                                 std::vector<std::size_t> metrics) {
    if (metrics.empty()) metrics = metrics_worth_showing(rows);
    std::vector<Row> table(1);
    for (const Axis& axis : layout.axes) table[0].push_back(axis.name);
    table[0].emplace_back("outcome");
    for (const std::size_t metric : metrics) table[0].emplace_back(metric_table[metric].label);
    for (const SweepRow& row : rows) {
        Row& cells = table.emplace_back();
        for (std::size_t axis = 0; axis < layout.axes.size(); ++axis)
            cells.push_back(layout.axes[axis].values[row.positions[axis]].text);
        cells.emplace_back(name_of(row.metrics.outcome));
        for (const std::size_t metric : metrics) cells.push_back(figure(row, metric));
    }
    return table;
}

std::vector<Row> table_of_influences(const SweepResult& result) {
    std::vector<Row> table{{"", "range"}};
    const std::vector<Axis>& axes = result.layout.axes;
    for (const Axis& axis : axes) {
        if (axis.values.size() > 1) table[0].push_back(axis.name);
    }
    table[0].emplace_back("together");
    for (const Influence& influence : result.influences) {
        Row& cells = table.emplace_back(Row{"survival", ""});
        if (influence.metric) {
            const MetricSpec& metric = metric_table[*influence.metric];
            cells = {std::string(metric.label), format_range(influence.least, influence.most, metric.unit)};
        }
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            if (axes[axis].values.size() > 1) cells.push_back(percent(influence.shares[axis]));
        }
        cells.push_back(percent(influence.rest));
    }
    return table;
}

std::string sentence_of_outcomes(const SweepResult& result) {
    std::vector<std::string> parts;
    parts.reserve(result.outcomes.size());
    for (const auto& [outcome, count] : result.outcomes)
        parts.push_back(fmt::format("{} {}", format_count(count_of(count)), name_of(outcome)));
    const SweepLayout& layout = result.layout;
    const std::string points = format_count(count_of(layout.points), "point", "points");
    return fmt::format("{}{}{}.",
                       result.finished < layout.points ? format_count(count_of(result.finished)) + " of " + points
                       : layout.is_grid()              ? points
                                                       : "A Sobol sample of " + points,
                       parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

std::string sentence_of(const Cliff& cliff, const SweepLayout& layout) {
    const Axis& axis = layout.axes[cliff.axis];
    const Axis::Value& good = axis.values[cliff.good];
    const Axis::Value& bad = axis.values[cliff.bad];
    if (cliff.metric) {
        const MetricSpec& metric = metric_table[*cliff.metric];
        return fmt::format("From {}={} to {}, \"{}\" jumps from {} to {}{}.", axis.name, good.text, bad.text,
                           metric.label, format_metric(cliff.good_value, metric.unit),
                           format_metric(cliff.bad_value, metric.unit), place_of(cliff, layout));
    }
    const bool more_is_safer = good.number > bad.number;
    const std::string failure =
        cliff.failure == Outcome::completed ? "failed iterations" : std::string(name_of(cliff.failure));
    if (cliff.all_fail && cliff.all_survive) {
        return fmt::format("The {} {} that survives is {}; {} ends in {}{}.", more_is_safer ? "smallest" : "largest",
                           axis.name, good.text, bad.text, failure, place_of(cliff, layout));
    }
    if (cliff.all_fail) {
        return fmt::format("No run survives at {}={} or {} ({}){}.", axis.name, bad.text,
                           more_is_safer ? "less" : "more", failure, place_of(cliff, layout));
    }
    return fmt::format("Every run survives at {}={} or {}; at {}, one ends in {}{}.", axis.name, good.text,
                       more_is_safer ? "more" : "less", bad.text, failure, place_of(cliff, layout));
}

std::string text_of_points(const SweepLayout& layout, std::span<const SweepRow> rows,
                           const std::vector<std::size_t>& metrics) {
    std::vector<Row> table = table_of_points(layout, rows, metrics);
    // Headings take two lines, to keep the columns narrow.
    Row upper(table[0].size());
    for (std::size_t column = layout.axes.size(); column < upper.size(); ++column) {
        std::string& heading = table[0][column];
        const std::size_t space = heading.find(' ', heading.starts_with("time in") ? 5 : 0);
        if (space == std::string::npos) continue;
        upper[column] = heading.substr(0, space);
        heading.erase(0, space + 1);
    }
    table.insert(table.begin(), upper);
    return format_table(table, layout.axes.size() + 1) + "\n";
}

std::string text_of_findings(const SweepResult& result) {
    std::string text = sentence_of_outcomes(result) + "\n";
    for (const auto& [reason, count] : result.refusals) {
        text += fmt::format("  {}\n",
                            wrap(fmt::format("{} would not start: {}", format_count(count_of(count)), reason), 4));
        if (reason.find("nitial heap size") != std::string::npos)
            text += "    To move both ends of the heap, write --vary Xms+Xmx=...\n";
    }
    if (result.finished < result.layout.points)
        return text + "Influences and cliffs need every point: `jvmsim merge` joins the shards' --csv files.\n";
    if (result.influences.empty() && result.finished > 1 && result.outcomes.size() == 1 &&
        result.outcomes.contains(Outcome::completed)) {
        text += "No axis matters: latency, pauses, collections and memory all stay within 5%.\n";
    } else if (!result.influences.empty() && result.layout.axes.size() > 1) {
        text += "\nWhat matters: each axis's share of the variation\n" + format_table(table_of_influences(result), 2);
    }
    if (!result.cliffs.empty()) text += "\nCliffs\n";
    std::size_t jumps = 0;
    for (const Cliff& cliff : result.cliffs) {
        if (!cliff.metric || ++jumps <= most_jumps_shown)
            text += fmt::format("  {}\n", wrap(sentence_of(cliff, result.layout), 4));
    }
    if (jumps > most_jumps_shown) text += fmt::format("  --json lists {} more jumps.\n", jumps - most_jumps_shown);
    return text;
}

}  // namespace jvmsim
