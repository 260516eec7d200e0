#include "notebooks-export/report/tuning_report.hpp"

#include <fmt/format.h>

#include <array>

#include "notebooks-export/tuning.hpp"

namespace jvmsim {
namespace {

Report::Table limits_of(const TuneResult& result) {
    Report::Table table{"Limits", {{"Limit", "Holds", "Figures"}}};
    const std::vector<Expectation::Verdict>& verdicts = result.after.trial.limits;
    for (std::size_t index = 0; index < verdicts.size(); ++index) {
        table.rows.push_back(
            {result.goal.limits[index].text(), verdicts[index].holds ? "yes" : "no", verdicts[index].detail});
    }
    return table;
}

/// The chart of the goal's figure. What ended the run before tuning matters more.
Finding::Topic topic_of(const TuneResult& result, Finding::Topic of_trouble) {
    using Topic = Finding::Topic;
    static constexpr auto topics = std::to_array<std::pair<std::string_view, Topic>>({{"metaspace", Topic::metaspace},
                                                                                      {"memory", Topic::heap},
                                                                                      {"heap", Topic::heap},
                                                                                      {"latency", Topic::latency},
                                                                                      {"pause", Topic::pauses},
                                                                                      {"gc", Topic::pauses},
                                                                                      {"blocked", Topic::threads}});
    if (result.before.metrics.outcome != Outcome::completed) return of_trouble;
    for (const auto& [word, topic] : topics) {
        if (result.goal.measure_text.find(word) != std::string::npos) return topic;
    }
    return of_trouble;
}

}  // namespace

std::vector<Run> runs_of(const TuneResult& result, const Audience& audience) {
    const bool has_after = !result.after.changes.empty() && result.after.trial.standing < Trial::Standing::abandoned;
    std::vector<Run> runs;
    runs.push_back(run_scenario("before", result.scenario_before, audience(2)));
    if (has_after) runs.push_back(run_scenario("after", result.scenario_after, audience(2)));
    return runs;
}

Report report_of(const ScenarioFile& file, const TuneResult& result, std::span<const Run> runs,
                 const std::deque<Series>& series) {
    Report report = report_of(file, runs, series);
    const std::string verdict = finding_of(result);
    const std::size_t end = verdict.find(". ");
    std::vector<Row> figures = table_of_tuning(result);
    std::string goal = goal_of(result) + ".";
    if (result.goal.measure && runs.size() > 1) {
        const Row& measured = figures.at(2);
        goal += fmt::format(" That figure goes from {} to {}.", measured[1], measured[2]);
    }
    report.notes = {goal};
    if (end != std::string::npos) report.notes.insert(report.notes.begin(), verdict.substr(end + 2));
    if (!result.goal.measure) report.notes.push_back(report.finding.text);
    report.finding = {verdict.substr(0, end == std::string::npos ? end : end + 1),
                      topic_of(result, report.finding.topic)};
    if (runs.size() > 1) report.timelines.back().changes = fmt::format("{}", fmt::join(result.after.changes, " "));
    if (result.met()) report.notes.push_back((result.margin > 0 ? "" : "Margin. ") + margin_of(result));
    if (result.met() && runs.size() > 1) report.answer = pasteable(result.flags);

    report.tables.front() = {"Figures", std::move(figures), method_of(result)};
    if (!result.after.trial.limits.empty()) report.tables.push_back(limits_of(result));
    Report::Table trade_offs{"Trade-offs", {{}}};
    for (std::string& line : trade_offs_of(result)) trade_offs.rows.push_back({std::move(line)});
    if (trade_offs.rows.size() > 1) report.tables.insert(report.tables.begin(), std::move(trade_offs));
    return report;
}

}  // namespace jvmsim
