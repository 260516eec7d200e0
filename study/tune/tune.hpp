#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/for_each.hpp"
#include "study/scenario_file/scenario_file.hpp"
#include "study/tune/trial.hpp"

namespace jvmsim {

struct TuneOptions {
    Goal goal{};
    /// NAME=VALUES, or NAME. With none, the flags that matter are picked.
    std::vector<std::string> vary{};
    std::vector<std::string> keep{};
    /// The share of extra load under which an answer must still meet the limits, if any setting does.
    double margin = 0.05;
    /// About how many runs it may take. For given values the default is a tenth of their grid.
    std::optional<Count> most_runs{};
    ForEach for_each = in_turn;
    std::function<void(const std::string&)> progress = [](const std::string&) {};
};

/// A setting, as what it changes, and how it did.
struct Candidate {
    std::vector<std::string> changes;
    Trial trial;
};

struct TuneResult {
    /// With the limits and the figure that were chosen where the user gave none.
    Goal goal;
    Scenario scenario_before;
    Scenario scenario_after{};
    /// Both at full length. If no setting meets the goal, `after` is the one that came nearest.
    Trial before;
    Candidate after{};
    /// The JVM's whole line of flags afterwards.
    std::vector<std::string> flags{};

    /// For each change, what happens without it. These and the next two are from runs of `searched` or more.
    std::vector<Candidate> without{};
    /// The best settings of the other collectors.
    std::vector<Candidate> alternatives{};
    /// A setting with a clearly better figure, which was passed over because it has no margin.
    std::optional<Candidate> edge{};

    /// The share of extra load under which the goal is still met, and what gives way beyond it (empty if nothing did).
    double margin = 0;
    std::string margin_fault{};
    /// If the answer runs out of memory when it is left to run on: how it ends.
    std::optional<Trial> later{};
    /// Memory grows without bound: with all the room that flags can give, it still runs out, only later.
    std::optional<Trial> leak{};

    /// What was varied, and every setting that was tried.
    std::vector<std::string> knobs{};
    std::vector<Candidate> tried{};
    Count runs = 0;
    Duration searched{};

    [[nodiscard]] bool met() const { return after.trial.meets(); }
};

/// Searches for flags that meet the goal. The result never depends on how many threads run it. Throws BadInput.
TuneResult tune(const ScenarioFile& file, Changes changes, const TuneOptions& options);

}  // namespace jvmsim
