#include "notebooks-export/tuning.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// For each, less is better.
constexpr std::array<Metric, 13> telling{"latency_mean_s",
                                         "latency_p99_s",
                                         "pause_max_s",
                                         "gc_overhead",
                                         "stall_total_s",
                                         "young_gcs",
                                         "full_gcs",
                                         "heap_peak_committed",
                                         "metaspace_peak_committed",
                                         "cpu_s",
                                         "loader_blocked_s",
                                         "timeouts",
                                         "failed_iterations"};
constexpr double worth_telling = 1.1;

std::string figure_of(const Trial& trial, const Goal& goal) {
    return format_metric(trial.value, goal.measure->unit.value_or(MetricSpec::Unit::count));
}

std::string figure_of(const Trial& trial, Metric metric) {
    return format_metric(trial.metrics[metric], metric_table[metric.row].unit);
}

std::string how_it_does(const Trial& trial, const Goal& goal) {
    if (!trial.meets()) return trial.fault;
    return goal.measure ? fmt::format("{} is {}", goal.measure_text, figure_of(trial, goal)) : "it meets the limits";
}

std::string listed(const std::vector<std::string>& changes) {
    return changes.empty() ? "the flags as they are" : fmt::format("{}", fmt::join(changes, " "));
}

std::string holder_of(const Trial& trial) {
    return trial.holder.empty() ? "" : fmt::format(" What fills the memory: {}.", trial.holder);
}

Json json_of(const Candidate& candidate) {
    const Trial& trial = candidate.trial;
    return {{"changes", candidate.changes},
            {"meets", trial.meets()},
            {"value", trial.value ? Json(*trial.value) : Json()},
            {"fault", trial.meets() ? Json() : Json(trial.fault)}};
}

Json json_of(const std::vector<Candidate>& candidates) {
    Json all = Json::array();
    for (const Candidate& candidate : candidates) all.push_back(json_of(candidate));
    return all;
}

}  // namespace

std::string finding_of(const TuneResult& result) {
    const Trial& after = result.after.trial;
    std::string leak =
        !result.leak ? ""
                     : fmt::format(
                           "No flag can cure this: the memory in use keeps growing, as in a leak, and more room only "
                           "puts off the error. With all the room that was tried, it ends in {}.{}",
                           result.leak->fault, holder_of(*result.leak));
    if (result.leak && !result.met()) return leak;
    if (!result.met()) {
        return fmt::format("No flags that were tried meet the goal. The nearest is {}: {}.{}",
                           listed(result.after.changes), after.fault, holder_of(after));
    }
    std::string text = result.after.changes.empty()
                           ? fmt::format("The flags meet the goal as they are{}.",
                                         result.goal.measure ? ", and no change is worth making" : "")
                           : fmt::format("The goal is met with {}.", listed(result.after.changes));
    if (result.later && result.leak) {
        text += fmt::format(" But left to run on, it ends in {}. {}", result.later->fault, leak);
    } else if (result.later) {
        text += fmt::format(" Left to run on, it ends in {}, so tune with --duration for the time between restarts.{}",
                            result.later->fault, holder_of(*result.later));
    }
    return text;
}

std::vector<Row> table_of_tuning(const TuneResult& result) {
    const Trial& before = result.before;
    const Trial& after = result.after.trial;
    const auto ending = [](const Trial& trial) {
        return trial.standing == Trial::Standing::abandoned ? "abandoned" : std::string(name_of(trial.metrics.outcome));
    };
    std::vector<Row> rows{{"", "before", "after"}, {"outcome", ending(before), ending(after)}};
    if (result.goal.measure)
        rows.push_back(
            {"goal: " + result.goal.measure_text, figure_of(before, result.goal), figure_of(after, result.goal)});
    const auto add = [&](Metric metric) {
        rows.push_back(
            {std::string(metric_table[metric.row].label), figure_of(before, metric), figure_of(after, metric)});
    };
    for (const Metric metric : {Metric("elapsed_s"), Metric("iterations")}) {
        if (figure_of(before, metric) != figure_of(after, metric)) add(metric);
    }
    for (const Metric metric : telling) {
        if (before.metrics[metric] > 0 || after.metrics[metric] > 0) add(metric);
    }
    return rows;
}

std::vector<std::string> trade_offs_of(const TuneResult& result) {
    std::vector<std::string> lines;
    const Goal& goal = result.goal;
    const Trial& after = result.after.trial;
    std::vector<std::string> worse;
    for (const Metric metric : telling) {
        // A run that ended early has totals for a shorter time.
        const bool comparable = result.before.metrics.outcome == Outcome::completed ||
                                metric_table[metric.row].unit == MetricSpec::Unit::bytes;
        if (comparable &&
            after.metrics[metric].value_or(0) > worth_telling * result.before.metrics[metric].value_or(0)) {
            worse.push_back(fmt::format("{} ({} to {})", metric_table[metric.row].label,
                                        figure_of(result.before, metric), figure_of(after, metric)));
        }
    }
    if (result.met() && !result.after.changes.empty())
        lines.push_back(worse.empty() ? "Nothing gets worse by more than 10%."
                                      : fmt::format("Worse: {}.", fmt::join(worse, "; ")));
    if (std::ranges::count(result.after.changes, "-XX:+DisableExplicitGC") > 0)
        lines.emplace_back("Not modelled: direct buffers rely on System.gc() to free their memory in time.");
    for (const Candidate& without : result.without) {
        if (result.without.size() > 1)
            lines.push_back(fmt::format("Without {}, {}.", listed(without.changes), how_it_does(without.trial, goal)));
    }
    if (result.edge) {
        lines.push_back(fmt::format("With {}, {}, but that has no margin.", listed(result.edge->changes),
                                    how_it_does(result.edge->trial, goal)));
    }
    for (const Candidate& other : result.alternatives)
        lines.push_back(fmt::format("With {}, {}.", listed(other.changes), how_it_does(other.trial, goal)));
    return lines;
}

std::string goal_of(const TuneResult& result) {
    const Duration duration = result.scenario_before.duration;
    return fmt::format("Goal: {}, with no OutOfMemoryError{}", result.goal.text(),
                       duration < never ? " in " + format_time(duration) : "");
}

std::string margin_of(const TuneResult& result) {
    if (result.margin_fault.empty())
        return fmt::format("It still meets the limits with {:.0f}% more load, the most that was tried.",
                           result.margin * 100);
    if (result.margin == 0) return fmt::format("None: with a little more load, {}.", result.margin_fault);
    return fmt::format("It meets the limits with {:.0f}% more load. Beyond that, {}.", result.margin * 100,
                       result.margin_fault);
}

std::string method_of(const TuneResult& result) {
    const std::string length = result.searched < result.scenario_before.duration
                                   ? fmt::format(
                                         " The search, the margin and the other settings are from runs of {} or more; "
                                         "before and after ran in full.",
                                         format_time(result.searched))
                                   : "";
    return fmt::format("{} over {}.{}", format_count(result.runs, "run", "runs"), fmt::join(result.knobs, ", "),
                       length);
}

std::string text_of_tuning(const TuneResult& result) {
    const Scenario& scenario = result.scenario_before;
    const Trial& after = result.after.trial;
    std::string text =
        fmt::format("{}{}\n{}\n\n{}\n", scenario.title.empty() ? "" : scenario.title + "\n",
                    describe_jvm(scenario.jvm, launch(scenario.jvm)), goal_of(result), wrap(finding_of(result), 0));
    if (result.met() && !result.after.changes.empty())
        text += fmt::format("\nAll flags, to paste\n  {}\n", pasteable(result.flags));
    text += "\n" + format_table(table_of_tuning(result));
    if (!after.limits.empty()) text += "\nLimits\n";
    for (std::size_t index = 0; index < after.limits.size(); ++index) {
        text += fmt::format("  {}  {}   [{}]\n", after.limits[index].holds ? "ok  " : "FAIL",
                            result.goal.limits[index].text(), after.limits[index].detail);
    }
    if (result.met()) text += fmt::format("\nMargin\n  {}\n", wrap(margin_of(result), 2));
    const std::vector<std::string> trade_offs = trade_offs_of(result);
    if (!trade_offs.empty()) text += "\nTrade-offs\n";
    for (const std::string& line : trade_offs) text += fmt::format("  {}\n", wrap(line, 4));
    return text + fmt::format("\n{}\n", wrap(method_of(result), 0));
}

Json json_of_tuning(const TuneResult& result) {
    const Trial& after = result.after.trial;
    const auto value = [](const Trial& trial) { return trial.value ? Json(*trial.value) : Json(); };
    const auto seconds_of = [](Duration time) { return time < never ? Json(seconds(time)) : Json(); };
    Json limits = Json::array();
    for (std::size_t index = 0; index < result.goal.limits.size(); ++index) {
        const bool judged = index < after.limits.size();
        limits.push_back({{"limit", result.goal.limits[index].text()},
                          {"holds", judged && after.limits[index].holds},
                          {"detail", judged ? after.limits[index].detail : after.fault}});
    }
    return {{"goal", result.goal.text()},
            {"met", result.met()},
            {"finding", finding_of(result)},
            {"changes", result.after.changes},
            {"flags", result.flags},
            {"value_before", value(result.before)},
            {"value", value(after)},
            {"limits", limits},
            {"before", json_of(result.before.metrics)},
            {"after", after.standing == Trial::Standing::abandoned ? Json() : json_of(after.metrics)},
            {"margin", result.met() ? Json(std::round(result.margin * 1000) / 1000) : Json()},
            {"margin_fault", result.margin_fault.empty() ? Json() : Json(result.margin_fault)},
            {"fails_after_s", result.later ? seconds_of(result.later->reached) : Json()},
            {"leak", result.leak.has_value()},
            {"trade_offs", trade_offs_of(result)},
            {"without", json_of(result.without)},
            {"alternatives", json_of(result.alternatives)},
            {"edge", result.edge ? json_of(*result.edge) : Json()},
            {"varied", result.knobs},
            {"runs", result.runs},
            {"searched_s", seconds_of(result.searched)}};
}

}  // namespace jvmsim
