#pragma once

#include <cmath>

#include "study/sweep/sweep.hpp"
#include "study/tune/tune.hpp"

namespace jvmsim {

/// A figure to make least, over given values of some axes.
struct GridQuestion {
    std::string scenario;
    std::string goal;
    std::vector<std::string> vary;
    Changes changes{};

    [[nodiscard]] TuneResult tuned(double margin, const ForEach& for_each) const {
        TuneOptions options{.vary = vary, .margin = margin, .for_each = for_each};
        options.goal.add(goal);
        return tune(ScenarioFile::open(scenario), changes, options);
    }

    /// The least figure of all points that meet the limits, and how many points there are.
    [[nodiscard]] std::pair<double, Count> best_of_grid(const Goal& whole_goal, const ForEach& for_each) const {
        const ScenarioFile file = ScenarioFile::open(scenario);
        const Sweep sweep(file, changes, vary);
        const Examiner examiner(whole_goal, file.scenario(changes));
        std::vector<double> values(sweep.layout().points, INFINITY);
        for_each(values.size(), [&](std::size_t point) {
            const Trial trial = examiner.examine(sweep.scenario_at(sweep.positions_of(point)), never);
            if (trial.meets() && trial.value) values[point] = *trial.value;
        });
        return {std::ranges::min(values), std::ssize(values)};
    }
};

/// Each runs in about a millisecond, so the tests can afford their grids.
inline std::vector<GridQuestion> small_grid_questions() {
    return {
        {"larger-young-generation",
         "least memory with pause_total_s < 300ms",
         {"Xms+Xmx=128m..512m:+16m", "Xmn=16m..256m:+16m", "SurvivorRatio=1,2,4,8"}},
        {"xms-equals-xmx",
         "least pause_total_s with memory < 600m",
         {"Xms+Xmx=256m..768m:+32m", "NewRatio=1..8", "MaxTenuringThreshold=0,2,6,15", "collector=serial,parallel,g1"}},
        {"no-cms-on-small-heaps",
         "least elapsed_s with memory < 700m",
         {"Xms+Xmx=256m..1g:+32m", "Xmn=32m..480m:+32m", "collector=serial,parallel,cms,g1"}},
    };
}

}  // namespace jvmsim
