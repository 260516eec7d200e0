#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/simulate.hpp"
#include "study/verify/agreement.hpp"

namespace jvmsim {

/// How a set of measured cases is predicted. A case agrees on a kind of figure only if every one of that kind does.
struct Scorecard {
    struct Entry {
        const MeasuredCase* measured;
        Metrics predicted;
        bool outcome = false;
        std::vector<Agreement> count_misses{};
        std::vector<Agreement> time_misses{};

        [[nodiscard]] bool counts() const { return outcome && count_misses.empty(); }
        [[nodiscard]] bool times() const { return outcome && time_misses.empty(); }
    };

    explicit Scorecard(const std::vector<MeasuredCase>& cases) {
        std::vector<double> ratios;
        for (const MeasuredCase& each : cases) {
            const Metrics& predicted = entries.emplace_back(Entry{&each, simulate(each.scenario)}).predicted;
            std::vector<double> paused;
            paused.reserve(each.runs.size());
            for (const Metrics& run : each.runs) paused.push_back(run["pause_total_s"].value_or(0));
            if (predicted["pause_total_s"] > 0) ratios.push_back(median(paused) / *predicted["pause_total_s"]);
        }
        speed = ratios.empty() ? 1 : median(ratios);
        for (Entry& entry : entries) judge(entry);
    }

    template <class Test>
    [[nodiscard]] Count count(Test test) const {
        return std::ranges::count_if(entries, test);
    }

    std::vector<Entry> entries;
    /// A machine's speed differs between sittings, so a whole set's predicted times are multiplied by one factor.
    double speed = 1;

private:
    static double median(std::vector<double> values) {
        std::ranges::sort(values);
        return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    }

    void judge(Entry& entry) const {
        const std::vector<Metrics>& runs = entry.measured->runs;
        const auto misses = [&](const Metrics& predicted, std::span<const Tolerance> tolerances) {
            std::vector<Agreement> all = agreements(predicted, runs, tolerances);
            std::erase_if(all, [](const Agreement& each) { return each.agrees; });
            return all;
        };
        Metrics scaled = entry.predicted;
        const auto scale = [&](Metric metric) { scaled.values[metric.row] = scaled[metric].value_or(0) * speed; };
        scale("pause_total_s");
        if (!entry.measured->paced()) scale("elapsed_s");
        entry.outcome = outcome_agrees(entry.predicted, runs);
        entry.count_misses = misses(entry.predicted, count_tolerances);
        entry.time_misses = misses(scaled, time_tolerances);
    }
};

}  // namespace jvmsim
