#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "models/scenario.hpp"
#include "study/tune/goal.hpp"

namespace jvmsim {

/// One run, held against the goal.
struct Trial {
    /// From best to worst. `abandoned`: it did little but collect, or used up the work that it was allowed.
    enum class Standing : std::uint8_t { meets, breaks_limit, died, abandoned, refused };

    Standing standing = Standing::refused;
    Metrics metrics{};
    /// The goal's figure.
    std::optional<double> value{};
    /// For each limit, if the run survived.
    std::vector<Expectation::Verdict> limits{};
    /// Why it does not meet the goal, in a few words.
    std::string fault{};
    /// If it ran out of memory: what filled it.
    std::string holder{};
    /// How long it was meant to run, and how far it got.
    Duration length{};
    Duration reached{};
    /// The events that it took: a measure of its cost that is the same on every machine.
    Count work = 0;
    /// The causes of its pauses.
    std::set<std::string, std::less<>> causes{};

    [[nodiscard]] bool meets() const { return standing == Standing::meets; }
    /// The committed heap and Metaspace at their peaks.
    [[nodiscard]] double memory() const;
};

/// Runs settings of one scenario against a goal.
class Examiner {
public:
    /// Runs the scenario as it stands, in full.
    Examiner(Goal goal, const Scenario& before);

    [[nodiscard]] const Goal& goal() const { return goal_; }
    [[nodiscard]] const Trial& before() const { return before_; }
    /// Adds to the goal. What is added may read only whole runs.
    void extend_goal(const std::string& text);

    /// A `length` below the duration runs only so long, or as many times longer as it takes to see enough collections.
    /// Each total is then continued at the pace of the run's second half.
    [[nodiscard]] Trial examine(const Scenario& scenario, Duration length, Count most_work = unlimited) const;
    /// Why the trial does not meet the goal, if the limit with that text is left out. Empty if it does.
    [[nodiscard]] std::string fault_of(const Trial& trial, std::string_view left_out = "") const;
    /// Asks only whether and when it dies. If it uses up its work while its memory grows steadily, the trend answers.
    [[nodiscard]] static Trial outlook(Scenario scenario, Count most_work);

private:
    using Windows = std::map<Span, Metrics>;

    static Trial run(const Scenario& scenario, Count most_work, double most_overhead, Windows& windows,
                     std::vector<Observer*> observers = {});
    [[nodiscard]] Trial examine_for(Scenario scenario, Duration length, Count most_work) const;
    void judge(Trial& trial, const Windows& windows) const;

    Goal goal_;
    Windows windows_before_;
    Trial before_;
};

/// The scenario with its rates, and so its work, multiplied. Without a rate, the count is, or else the threads.
Scenario under_load(Scenario scenario, double factor);

}  // namespace jvmsim
