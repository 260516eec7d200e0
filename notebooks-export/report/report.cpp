#include "notebooks-export/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "notebooks-export/terminal.hpp"

namespace jvmsim {
namespace {

std::optional<Outcome> first_error(const Series& series) {
    const auto found = std::ranges::find(series.moments(), Moments::Kind::error, &Moments::Group::kind);
    if (found == series.moments().end()) return std::nullopt;
    return std::get<OutOfMemory>(found->kept.front().event).error;
}

std::string all_flags(const Run& run) {
    std::vector<std::string> words;
    for (const std::vector<std::string>& level : run.scenario.jvm.flags)
        words.insert(words.end(), level.begin(), level.end());
    return fmt::format("{}", fmt::join(words, " "));
}

/// Its flags, and the parameters that it sets.
std::string changes_of(const ScenarioFile& file, const Run& run, const Run& base) {
    std::string text = flags_of(run, base);
    const Json::json_pointer place = Json::json_pointer("/variants") / run.name / "set";
    if (!file.json().contains(place)) return text;
    for (const auto& [name, value] : file.json().at(place).items()) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name,
                            value.is_string() ? value.get<std::string>() : value.dump());
    }
    return text;
}

}  // namespace

Report report_of(const ScenarioFile& file, std::span<const Run> runs, const std::deque<Series>& series) {
    Report report{file.title().empty() ? file.name() : file.title(), {}};
    std::vector<Finding> findings;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Run& run = runs[index];
        findings.push_back(finding_of(run.metrics, first_error(series[index])));
        report.timelines.push_back({run.name, describe_jvm(run.scenario.jvm, run.jvm),
                                    changes_of(file, run, runs.front()), outcome_of(run), run.story, &series[index],
                                    &run.jvm});
        for (std::string& warning : warnings_about(run.scenario.jvm, run.jvm)) {
            if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(std::move(warning));
        }
    }
    report.finding = finding_of(runs, findings);
    report.flags = all_flags(runs.front());
    if (runs.size() > 1) {
        report.notes.push_back(fmt::format("In “{}”: {}", runs.front().name, findings.front().text));
        const std::vector<Row> rows = rows_of_comparison(runs);
        report.tables.push_back({"Figures", rows, note_on_noise(rows)});
    } else {
        std::vector<Row> rows = rows_of_run(runs.front());
        if (!runs.front().spread) rows.insert(rows.begin(), Row{});
        report.tables.push_back({"Figures", std::move(rows)});
    }
    if (!file.description().empty()) report.notes.push_back("The scenario: " + file.description());
    return report;
}

}  // namespace jvmsim
