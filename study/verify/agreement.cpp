#include "study/verify/agreement.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim {

Metrics read_metrics(const Json& run) {
    Metrics metrics;
    const auto* const outcome = std::ranges::find(outcome_names, run.at("outcome").get<std::string>());
    metrics.outcome = static_cast<Outcome>(outcome - outcome_names.begin());
    for (const auto& [name, value] : run.items()) {
        const auto row = row_named(metric_table, name);
        if (row && !value.is_null()) metrics.values[*row] = value.get<double>();
    }
    return metrics;
}

std::vector<Agreement> agreements(const Metrics& predicted, const std::vector<Metrics>& runs,
                                  std::span<const Tolerance> tolerances) {
    std::vector<Agreement> all;
    for (const Tolerance& tolerance : tolerances) {
        std::vector<double> measured;
        for (const Metrics& run : runs) {
            if (const auto value = run[tolerance.metric]) measured.push_back(*value);
        }
        if (measured.empty()) continue;
        const auto [least, most] = std::ranges::minmax(measured);
        const std::optional<double> value = predicted[tolerance.metric];
        const bool agrees = value && *value >= least * (1 - tolerance.relative) - tolerance.absolute &&
                            *value <= most * (1 + tolerance.relative) + tolerance.absolute;
        all.push_back({tolerance.metric.row, value, least, most, agrees});
    }
    return all;
}

bool outcome_agrees(const Metrics& predicted, const std::vector<Metrics>& runs) {
    const auto kind = [](const Metrics& run) {
        return run.outcome == Outcome::oom_gc_overhead ? Outcome::oom_heap : run.outcome;
    };
    return std::ranges::count(runs, kind(predicted), kind) > 0;
}

bool MeasuredCase::paced() const {
    return scenario.duration < never ||
           std::ranges::any_of(scenario.activities, [](const Activity& each) { return each.rate.has_value(); });
}

std::vector<MeasuredCase> read_cases(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw BadInput("cannot read " + path);
    std::vector<MeasuredCase> cases;
    for (std::string line; std::getline(file, line);) {
        const Json row = Json::parse(line);
        const auto name = row.at("case").get<std::string>();
        MeasuredCase& added =
            cases.emplace_back(MeasuredCase{name, ScenarioFile(name, row.at("scenario").dump()).scenario(), {}});
        for (const Json& run : row.at("runs")) added.runs.push_back(read_metrics(run));
    }
    return cases;
}

}  // namespace jvmsim
