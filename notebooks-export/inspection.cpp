#include "notebooks-export/inspection.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/quantities.hpp"

namespace jvmsim {

std::string describe_jvm(const Inspection& inspection) {
    const gclog::JvmFacts& jvm = inspection.log.jvm;
    std::string text = jvm.jdk                 ? "JDK " + to_string(*jvm.jdk)
                       : jvm.unified           ? fmt::format("JDK {} or later", jvm.earliest_jdk)
                       : jvm.earliest_jdk == 8 ? "JDK 8"
                                               : fmt::format("JDK {} or earlier", std::min(jvm.latest_jdk, 8));
    if (jvm.collector) text += fmt::format(", {}", names_of(*jvm.collector).title);
    if (inspection.heap_limit) text += fmt::format(", {} heap", format_size(*inspection.heap_limit));
    if (jvm.cpus > 0) text += ", " + format_count(jvm.cpus, "CPU", "CPUs");
    return text;
}

std::vector<Row> rows_of(const Inspection& inspection) {
    const GcLog& log = inspection.log;
    std::vector<Row> rows{{"pauses", log.pauses ? format_count(*log.pauses) : "not logged"}};
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        if (log.metrics.values[row].value_or(0) == 0) continue;
        rows.push_back(
            {std::string(metric_table[row].label), format_metric(log.metrics.values[row], metric_table[row].unit)});
    }
    return rows;
}

std::string text_of_inspection(const Inspection& inspection) {
    const GcLog& log = inspection.log;
    std::string text =
        fmt::format("{}\n{}\n", wrap(fmt::format("{}", fmt::join(log.files, ", ")), 0), describe_jvm(inspection));
    if (log.outcome.value_or(Outcome::completed) != Outcome::completed)
        text += fmt::format("\nOutcome: {}\n", error_message(*log.outcome));
    text += "\n" + format_table(rows_of(inspection));
    if (!inspection.story.empty()) text += "\nWhat happened\n" + text_of_story(inspection.story, log.jvm.timed);
    text += inspection.findings.empty() ? "\nDiagnosis\n  None of the known troubles shows.\n"
                                        : text_of_findings(inspection.findings);
    text += "\nAbout the log\n";
    for (const std::string& remark : remarks_about(log)) text += fmt::format("  {}\n", wrap(remark, 4));
    text += "  No GC log shows threads that wait for a class loader; `jvmsim fit` takes thread dumps for that.\n";
    text += fmt::format("  {} of {} not understood{}\n", format_count(log.strange_lines),
                        format_count(log.lines, "line", "lines"), log.examples.empty() ? "." : ":");
    for (const GcLog::StrangeLine& line : log.examples)
        text += fmt::format("    {}:{}: {}\n", line.file, line.number, line.text);
    return text;
}

Json json_of_inspection(const Inspection& inspection) {
    const GcLog& log = inspection.log;
    Json answer{{"files", log.files},
                {"jdk", log.jvm.jdk ? Json(to_string(*log.jvm.jdk)) : Json()},
                {"collector", log.jvm.collector ? Json(names_of(*log.jvm.collector).name) : Json()},
                {"jvm_starts", log.starts},
                {"pauses", log.pauses ? Json(*log.pauses) : Json()},
                {"metrics", json_of(log.metrics)},
                {"story", json_of(inspection.story)},
                {"diagnosis", json_of(inspection.findings)},
                {"remarks", remarks_about(log)},
                {"lines", log.lines},
                {"lines_not_understood", log.strange_lines},
                {"examples_not_understood", Json::array()},
                {"pauses_cut_off", log.cut_off_pauses}};
    if (!log.outcome) answer["metrics"]["outcome"] = nullptr;
    if (!log.jvm.timed) {
        for (Json& line : answer["story"]) line["time_s"] = nullptr;
    }
    for (const GcLog::StrangeLine& line : log.examples)
        answer["examples_not_understood"].push_back({{"file", line.file}, {"line", line.number}, {"text", line.text}});
    return answer;
}

}  // namespace jvmsim
