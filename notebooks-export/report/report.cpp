#include "notebooks-export/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/flags/jdk_profile.hpp"
#include "notebooks-export/inspection.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/quantities.hpp"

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

Report::Timeline timeline_of(const Run& run, std::string changes, const Series& series) {
    Report::Timeline timeline{
        run.name, describe_jvm(run.scenario.jvm, run.jvm), std::move(changes), outcome_of(run), run.story, &series,
        &run.jvm};
    if (run.jvm.refusal) return timeline;
    timeline.heap_cap = run.jvm.flags.integer("MaxHeapSize");
    timeline.metaspace_cap = metadata_limit(run.jvm);
    timeline.permgen = run.jvm.jdk->metadata == JdkProfile::Metadata::permgen;
    return timeline;
}

void add_diagnosis(Report& report, const std::string& title, const std::vector<Diagnosis::Finding>& findings) {
    if (findings.empty()) return;
    Report::Table& table = report.tables.emplace_back(Report::Table{title, {{"What shows", "What to do"}}});
    for (const Diagnosis::Finding& finding : findings) table.rows.push_back({finding.text, finding.advice});
}

std::vector<Row> without_headings(std::vector<Row> rows) {
    rows.insert(rows.begin(), Row{});
    return rows;
}

}  // namespace

Report report_of(const ScenarioFile& file, std::span<const Run> runs, const std::deque<Series>& series) {
    Report report{file.title().empty() ? file.name() : file.title(), {}};
    std::vector<Finding> findings;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Run& run = runs[index];
        findings.push_back(finding_of(run.metrics, first_error(series[index]), run.findings));
        report.timelines.push_back(timeline_of(run, changes_of(file, run, runs.front()), series[index]));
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
        const std::vector<Row> rows = rows_of_run(runs.front());
        report.tables.push_back({"Figures", runs.front().spread ? rows : without_headings(rows)});
    }
    for (const Run& run : runs)
        add_diagnosis(report, runs.size() > 1 ? fmt::format("Diagnosis of “{}”", run.name) : "Diagnosis", run.findings);
    if (!file.description().empty()) report.notes.push_back("The scenario: " + file.description());
    return report;
}

Report report_of(const Inspection& inspection, const Series& series) {
    const GcLog& log = inspection.log;
    const std::size_t named = std::min<std::size_t>(log.files.size(), 3);
    Report report{fmt::format("{}{}", fmt::join(std::span(log.files).first(named), ", "),
                              named < log.files.size() ? fmt::format(" and {} more", log.files.size() - named) : ""),
                  finding_of(inspection)};
    report.simulated = false;
    report.flags = log.jvm.flags;
    if (!inspection.findings.empty()) report.notes.push_back(inspection.findings.front().advice);
    if (!log.jvm.timed) report.notes.emplace_back("The log has no times, so the charts put its pauses back to back.");
    report.timelines.push_back(
        {"log", describe_jvm(inspection), "", log.outcome ? std::string(error_message(*log.outcome)) : "not in the log",
         inspection.story, &series, nullptr, inspection.heap_limit, inspection.metaspace_limit,
         profile_for({log.jvm.latest_jdk}).metadata == JdkProfile::Metadata::permgen, log.jvm.timed});
    report.tables.push_back({"Figures", without_headings(rows_of(inspection))});
    add_diagnosis(report, "Diagnosis", inspection.findings);
    Report::Table& about = report.tables.emplace_back(Report::Table{"About the log", {{}}});
    for (const std::string& remark : remarks_about(log)) about.rows.push_back({remark});
    about.rows.push_back({fmt::format("{} of {} not understood.", format_count(log.strange_lines),
                                      format_count(log.lines, "line", "lines"))});
    about.note = "No GC log shows threads or latency.";
    return report;
}

}  // namespace jvmsim
