#pragma once

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "study/check.hpp"
#include "study/verify/agreement.hpp"

namespace jvmsim {

inline std::vector<Json> read_lines(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw BadInput("cannot read " + path);
    std::vector<Json> rows;
    for (std::string line; std::getline(file, line);) rows.push_back(Json::parse(line));
    return rows;
}

/// The first run's outcome, and the median of each figure.
inline Metrics median_of(const Json& runs) {
    Metrics median = read_metrics(runs.at(0));
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        std::vector<std::optional<double>> values;
        for (const Json& run : runs) values.push_back(read_metrics(run).values[row]);
        std::ranges::sort(values);
        median.values[row] = values[values.size() / 2];
    }
    return median;
}

/// What real JVMs did with scenarios/advice, as tools/record_whatif.py kept it.
class RecordedAdvice {
public:
    explicit RecordedAdvice(const std::string& path) {
        for (const Json& row : read_lines(path))
            runs_[{row.at("scenario"), row.at("on"), row.at("variant")}] = median_of(row.at("runs"));
    }

    [[nodiscard]] const Metrics* find(const ScenarioFile& file, const Platform& on, const std::string& variant) const {
        const auto found = runs_.find({file.name(), on.name(), variant});
        return found == runs_.end() ? nullptr : &found->second;
    }

    /// The claim, held against the real runs. None if one was not recorded, or verify cannot measure the figure.
    [[nodiscard]] std::optional<Expectation::Verdict> judge(const ScenarioFile& file, const Claim& claim) const {
        const auto run_of = [&](const Reading& reading) { return find(file, claim.platform, reading.variant); };
        if (!std::ranges::all_of(claim.readings(), run_of)) return std::nullopt;
        const Expectation::Verdict verdict =
            claim.evaluate([&](const Reading& reading) -> const Metrics& { return *run_of(reading); });
        return verdict.detail == Expectation::no_figure ? std::nullopt : std::optional(verdict);
    }

private:
    /// By scenario, platform and variant.
    std::map<std::tuple<std::string, std::string, std::string>, Metrics> runs_;
};

}  // namespace jvmsim
