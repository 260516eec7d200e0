#include "notebooks-export/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "study/compare.hpp"
#include "study/final_flags.hpp"

namespace jvmsim {
namespace {

Json number(double value) {
    return value == std::floor(value) && std::abs(value) < 0x1p62 ? Json(static_cast<Count>(value)) : Json(value);
}

Json json_of(const Spread& spread) {
    Json ranges{{"runs", spread.runs}, {"outcome", Json::array()}};
    for (const Outcome outcome : spread.outcomes) ranges["outcome"].push_back(name_of(outcome));
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        const auto least = spread.least.values[row];
        const auto most = spread.most.values[row];
        ranges[std::string(metric_table[row].name)] =
            least && most ? Json::array({number(*least), number(*most)}) : Json();
    }
    return ranges;
}

/// All of a run but its metrics.
Json details_of(const Run& run) {
    Json details{{"jdk", to_string(run.scenario.jvm.jdk)},
                 {"collector", run.jvm.refusal ? Json() : Json(names_of(run.jvm.collector).name)}};
    if (run.jvm.refusal) details["refusal"] = *run.jvm.refusal;
    if (run.scenario.jvm.cannot_tell) details["cannot_tell"] = true;
    if (run.spread) details["ranges"] = json_of(*run.spread);
    details["story"] = jvmsim::json_of(run.story);
    details["diagnosis"] = jvmsim::json_of(run.findings);
    details["warnings"] = warnings_about(run.scenario.jvm, run.jvm);
    return details;
}

}  // namespace

std::string dump(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json json_of(const Metrics& metrics) {
    Json all{{"outcome", name_of(metrics.outcome)}};
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        const std::optional<double> value = metrics.values[row];
        all[std::string(metric_table[row].name)] = value ? number(*value) : Json();
    }
    return all;
}

Json json_of(const std::vector<Story::Line>& story) {
    Json lines = Json::array();
    for (const Story::Line& line : story) lines.push_back({{"time_s", seconds(line.time)}, {"text", line.text}});
    return lines;
}

Json json_of(const std::vector<Diagnosis::Finding>& findings) {
    Json all = Json::array();
    for (const Diagnosis::Finding& finding : findings) {
        all.push_back({{"name", finding.name}, {"text", finding.text}, {"advice", finding.advice}});
        if (finding.time_to_failure) all.back()["time_to_failure_s"] = seconds(*finding.time_to_failure);
    }
    return all;
}

Json json_of_run(const Run& run) {
    Json answer{{"title", run.scenario.title}, {"variant", run.name}, {"metrics", json_of(run.metrics)}};
    answer.update(details_of(run));
    return answer;
}

Json json_of_comparison(const std::vector<Run>& runs) {
    Json answer{{"title", runs.front().scenario.title}, {"variants", Json::object()}, {"details", Json::object()}};
    for (const Run& run : runs) {
        answer["variants"][run.name] = json_of(run.metrics);
        Json& details = answer["details"][run.name] = details_of(run);
        details["differs_in"] = Json::array();
        if (run.metrics.outcome != runs.front().metrics.outcome) details["differs_in"].push_back("outcome");
        for (std::size_t row = 0; row < metric_table.size(); ++row) {
            if (differs(runs.front(), run, row)) details["differs_in"].push_back(metric_table[row].name);
        }
    }
    return answer;
}

Json json_of_launch(const JvmSpec& spec, const Launch& jvm) {
    static constexpr std::array<std::string_view, 4> kinds{"modelled", "not_modelled", "ignored", "fatal"};
    Json answer{{"jdk", to_string(spec.jdk)},
                {"accepted", !jvm.refusal},
                {"refusal", jvm.refusal ? Json(*jvm.refusal) : Json()},
                {"collector", jvm.refusal ? Json() : Json(names_of(jvm.collector).name)},
                {"values", Json::object()},
                {"flags", Json::array()}};
    for (const FinalFlag& flag : final_flags(jvm)) {
        answer["values"][std::string(flag.name)] = flag.is_boolean ? Json(flag.value != 0) : number(flag.value);
    }
    for (const FlagVerdict& flag : jvm.verdicts) {
        answer["flags"].push_back(
            {{"flag", flag.text}, {"verdict", kinds[static_cast<std::size_t>(flag.kind)]}, {"reason", flag.reason}});
    }
    return answer;
}

}  // namespace jvmsim
