#include "notebooks-export/verification.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "notebooks-export/table.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

std::optional<double> error_of(const Agreement& agreement) {
    if (!agreement.predicted || (agreement.middle() == 0 && agreement.predicted != 0)) return std::nullopt;
    return agreement.middle() == 0 ? 0 : *agreement.predicted / agreement.middle() - 1;
}

void add_rows(std::vector<Row>& rows, const std::vector<Agreement>& agreements, const char* complaint) {
    for (const Agreement& each : agreements) {
        if (each.most == 0 && each.predicted == 0) continue;
        const std::optional<double> error = error_of(each);
        rows.push_back({std::string(metric_table[each.metric].label),
                        format_metric(each.predicted, metric_table[each.metric].unit), measured_range(each),
                        error ? fmt::format("{:+.1f}%", *error * 100) : "", each.agrees ? "" : complaint});
    }
}

}  // namespace

std::string measured_range(const Agreement& agreement) {
    return format_range(agreement.least, agreement.most, metric_table[agreement.metric].unit);
}

std::string text_of_verification(const Verification& result) {
    const Scenario& scenario = result.real.scenario;
    std::string text = fmt::format("{}{}{}\n", scenario.title, scenario.title.empty() ? "" : "\n",
                                   describe_jvm(scenario.jvm, launch(scenario.jvm)));
    for (const std::string& note : result.notes) text += fmt::format("Note: {}.\n", wrap(note, 6));
    std::vector<Row> rows{{"", "predicted", "measured", "error"},
                          {"outcome", std::string(name_of(result.predicted.outcome)),
                           std::string(name_of(result.real.runs.front().outcome)), "",
                           outcome_agrees(result.predicted, result.real.runs) ? "" : "MISS"}};
    add_rows(rows, result.counts(), "MISS");
    add_rows(rows, result.times(), "off");
    text += fmt::format(
        "\n{}\n{}\n", format_table(rows),
        result.holds() ? "The real JVM agrees on the outcome and on every count." : "The real JVM disagrees.");
    if (!std::ranges::all_of(result.times(), &Agreement::agrees))
        text += "Some times are over 30% off. --save-costs fits the costs to this machine.\n";
    return text;
}

Json json_of_verification(const Verification& result) {
    const Scenario& scenario = result.real.scenario;
    const Baseline& baseline = scenario.baseline;
    Json answer{{"agrees", result.holds()},
                {"jdk", to_string(scenario.jvm.jdk)},
                {"notes", result.notes},
                {"baseline",
                 {{"classes", baseline.classes.value_or(0)},
                  {"metaspace_used", baseline.metaspace_used.value_or(0)},
                  {"metaspace_committed", baseline.metaspace_committed.value_or(0)},
                  {"class_space_used", baseline.class_space_used.value_or(0)},
                  {"heap_live", baseline.heap_live.value_or(0)},
                  {"code_cache", baseline.code_cache.value_or(0)}}},
                {"predicted", json_of(result.predicted)},
                {"measured", json_of(result.real.runs.front())},
                {"errors", Json::object()},
                {"runs", Json::array()}};
    for (const std::vector<Agreement>& group : {result.counts(), result.times()}) {
        for (const Agreement& each : group) {
            const std::optional<double> error = error_of(each);
            answer["errors"][std::string(metric_table[each.metric].name)] = {
                {"relative", error ? Json(*error) : Json()}, {"agrees", each.agrees}};
        }
    }
    for (const Metrics& run : result.real.runs) answer["runs"].push_back(json_of(run));
    return answer;
}

}  // namespace jvmsim
