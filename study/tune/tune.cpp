#include "study/tune/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "study/quantities.hpp"
#include "study/run.hpp"
#include "study/sweep/range.hpp"
#include "study/tune/search.hpp"

namespace jvmsim {
namespace {

using Tier = Score::Tier;

constexpr Count usual_runs = 400;
constexpr Count least_runs = 80;
/// What is kept back from the search, for the margin and the other findings.
constexpr Count closing_runs = 24;

// Work is counted in events, not seconds, so that the answer is the same on every machine.
constexpr Count work_of_long_run = 1'000'000;
constexpr Count work_of_outlook = 300'000;
constexpr Count work_of_first_search = 10'000'000;
constexpr Count work_of_later_searches = 40'000'000;
/// About a minute's work, for the run that confirms an answer over weeks.
constexpr Count most_collections = 2'500'000;

std::string limit_on_collections() { return "young_gcs <= " + format_count(most_collections); }

/// More load than this is not tried.
constexpr double most_load = 4;

/// A run long enough to see every change of load and every window.
Duration short_length(const Scenario& scenario, const Examiner& examiner) {
    const Trial& before = examiner.before();
    const bool ends_by_itself = before.standing < Trial::Standing::died && before.reached < scenario.duration;
    if (scenario.duration == never || ends_by_itself) return scenario.duration;
    Duration length = 10min;
    Duration period{1};
    for (const Activity& activity : scenario.activities) {
        length = std::max(length, 2 * activity.start);
        if (!activity.rate) continue;
        if (activity.rate->period() < never) period = std::max(period, 2 * activity.rate->period());
        if (activity.rate->period() == never)
            length = std::max(length, 2 * (activity.start + activity.rate->steps().back().at));
    }
    for (const Reading& reading : examiner.goal().readings)
        length = std::max(length, reading.window.to < never ? reading.window.to : 2 * reading.window.from);
    length = std::chrono::ceil<std::chrono::minutes>(std::min(length, scenario.duration));
    length = period * divide_up(length.count(), period.count());
    return length <= scenario.duration / 4 ? length : scenario.duration;
}

/// Fills in what the user left unsaid.
void complete_goal(Examiner& examiner, const Scenario& scenario, bool picks_flags) {
    const Goal& goal = examiner.goal();
    const Trial& before = examiner.before();
    const bool lives = before.standing < Trial::Standing::died;
    if (!goal.measure && goal.limits.empty() && lives) {
        const bool paced =
            std::ranges::any_of(scenario.activities, [](const Activity& each) { return each.rate.has_value(); });
        examiner.extend_goal(paced ? "least latency_p99_s" : "most iterations / elapsed_s");
        examiner.extend_goal("memory <= 1.1 * before.memory");
    } else if (goal.measure && goal.measure->unit == MetricSpec::Unit::bytes && goal.limits.empty() && lives &&
               before.metrics["latency_mean_s"]) {
        // With no limit at all, the least memory is a heap that does nothing but collect.
        examiner.extend_goal("latency_mean_s <= 1.1 * before.latency_mean_s");
    }
    const auto counts_collections = [](const Expectation& limit) {
        return limit.text().find("young_gcs") != std::string::npos;
    };
    if (scenario.duration > 48h && scenario.duration < never && std::ranges::none_of(goal.limits, counts_collections) &&
        before.metrics["young_gcs"] < real(most_collections)) {
        examiner.extend_goal(limit_on_collections());
    }
    if (picks_flags && before.metrics["process_peak"] <= real(scenario.jvm.memory))
        examiner.extend_goal("process_peak <= " + size_text(scenario.jvm.memory));
}

class Tuner {
public:
    Tuner(const SearchSpace& space, const Examiner& examiner, const TuneOptions& options, TuneResult& result)
        : space_(space), examiner_(examiner), options_(options), result_(result) {}

    void tune() {
        const Duration duration = result_.scenario_before.duration;
        result_.searched = short_length(result_.scenario_before, examiner_);
        search(space_.starts(), work_of_first_search);
        for (Count work = work_of_later_searches; !confirm(); work /= 2) {
            // Whatever went wrong takes longer to show than the runs were.
            const Trial& failed = result_.after.trial;
            const Duration shown = failed.standing == Trial::Standing::died ? failed.reached * 3 / 2 : 0ns;
            const Duration tried = searches_.front().trial_at(searches_.front().best()).length;
            const Duration length =
                result_.searched * divide_up(std::max(8 * tried, shown).count(), result_.searched.count());
            result_.searched = length <= duration / 2 ? length : duration;
            std::vector<Choice> starts;
            for (const Search& each : searches_) {
                if (starts.size() < 3) starts.push_back(each.best());
            }
            search(starts, work / 2);
        }
        const Choice best = searches_.front().best();
        result_.scenario_after = space_.scenario_at(best);
        result_.flags = space_.line_at(best);
        options_.progress("measuring the margin");
        options_.for_each(2, [&](std::size_t job) {
            if (job == 0) look_ahead(best);
            if (job == 1 && result_.met()) find_margin();
        });
        if (result_.met()) weigh_changes();
        gather();
        result_.runs += runs_;
    }

private:
    [[nodiscard]] Count allowed_runs() const {
        double grid = 1;
        for (const Knob& knob : space_.knobs()) grid *= knob.optional ? real(usual_runs * 10) : knob.size();
        return options_.most_runs.value_or(std::clamp(whole(grid / 10), least_runs, usual_runs));
    }

    [[nodiscard]] Count most_work_for(Duration length) const {
        const Trial& before = examiner_.before();
        const double share = length == never ? 1 : ratio(length, std::max<Duration>(before.reached, 1s));
        return std::max(scaled(before.work, 40 * share), work_of_long_run);
    }

    void retire() {
        for (const Search& each : searches_) result_.runs += each.spent().runs;
        searches_.clear();
    }

    /// Runs the first `count` searches side by side, or one alone on all threads, and then ranks them all.
    void step(std::size_t count, Effort allowed, void (Search::*action)(Effort, const ForEach&)) {
        const ForEach alone = in_turn;
        const Effort each{std::max<Count>(allowed.runs, 0) / static_cast<Count>(count),
                          allowed.work / static_cast<Count>(count)};
        options_.for_each(
            count, [&](std::size_t index) { (searches_[index].*action)(each, count > 1 ? alone : options_.for_each); });
        std::ranges::stable_sort(searches_, {}, &Search::score);
    }

    /// What suits one collector often suits another.
    void share() {
        options_.for_each(searches_.size() - 1,
                          [&](std::size_t index) { searches_[index + 1].borrow_from(searches_.front(), in_turn); });
        std::ranges::stable_sort(searches_, {}, &Search::score);
    }

    void search(const std::vector<Choice>& starts, Count work) {
        for (const double margin : {options_.margin, 0.0}) {
            std::vector<Choice> from = starts;
            if (margin != options_.margin) from = {searches_.front().best()};
            retire();
            for (const Choice& start : from)
                searches_.emplace_back(
                    Search::Problem{&space_, &examiner_, result_.searched, margin, most_work_for(result_.searched)},
                    start);
            const auto left = [&] {
                Effort effort{allowed_runs() - closing_runs, work};
                for (const Search& each : searches_)
                    effort = {effort.runs - each.spent().runs, effort.work - each.spent().work};
                return effort;
            };
            options_.progress(fmt::format(
                "searching{}",
                result_.searched == never ? "" : " on runs of " + format_time(result_.searched) + " or more"));
            step(searches_.size(), {left().runs / 2, work / 2}, &Search::explore);
            share();
            options_.progress("refining the best");
            step(std::min<std::size_t>(searches_.size(), 2), {left().runs * 2 / 3, left().work * 2 / 3},
                 &Search::refine);
            share();
            step(1, left(), &Search::refine);
            // If no setting has the margin, the best without one will have to do.
            if (searches_.front().score().tier != Tier::fragile) break;
        }
        searches_.front().settle(options_.for_each);
    }

    Trial examine(const Scenario& scenario, Duration length, Count most_work) {
        ++runs_;
        return examiner_.examine(scenario, length, most_work);
    }

    /// Runs the best point at full length. False if that shows that the search's runs were too short.
    bool confirm() {
        Search& winner = searches_.front();
        const Duration duration = result_.scenario_before.duration;
        const Trial& found = winner.trial_at(winner.best());
        result_.after = {space_.changes_at(winner.best()), found};
        if (result_.after.changes.empty()) {
            result_.after.trial = examiner_.before();
        } else if (found.length < duration) {
            options_.progress("confirming it over " + format_time(duration));
            const Count expected = scaled(found.work, ratio(duration, std::max(found.length, result_.searched)));
            result_.after.trial =
                examine(space_.scenario_at(winner.best()), duration, std::max(3 * expected, most_work_for(duration)));
        }
        return result_.met() || !found.meets() || found.length == duration;
    }

    void find_margin() {
        double holds = 1;
        double fails = most_load;
        const auto test = [&](double load) {
            const Trial trial = examine(under_load(result_.scenario_after, load), result_.searched,
                                        most_work_for(result_.searched) * 4);
            // The limit that keeps the confirming run short says nothing about the load that the JVM bears.
            const std::string fault = examiner_.fault_of(trial, limit_on_collections());
            (fault.empty() ? holds : fails) = load;
            if (!fault.empty()) result_.margin_fault = fault;
            return fault.empty();
        };
        // Upwards, since a setting that fails under some load may hold again by luck under more.
        for (const double load : {1 + options_.margin, 1.15, 1.5, 2.25, most_load}) {
            if (load > holds && !test(load)) break;
        }
        for (int step = 0; step < 3 && fails - holds > 0.03; ++step) test(std::round((holds + fails) * 50) / 100);
        result_.margin = holds - 1;
    }

    void weigh_changes() {
        Search& winner = searches_.front();
        for (std::size_t knob = 0; knob < space_.knobs().size(); ++knob) {
            Choice without = winner.best();
            without[knob] = untouched;
            const std::vector<std::string> changes = space_.changes_at(winner.best(), knob);
            if (!changes.empty()) result_.without.push_back({changes, winner.trial_at(without)});
        }
    }

    /// Leaves the answer to run on. If it then runs out of memory, asks whether any amount of room would do.
    void look_ahead(const Choice& best) {
        const auto run_on = [&](const Choice& point) {
            Scenario scenario = space_.scenario_at(point);
            const bool is_counted = scenario.duration == never;
            for (Activity& activity : scenario.activities) {
                if (is_counted && activity.count > 1) activity.count = scaled(activity.count, 1000);
            }
            scenario.duration = is_counted ? longest_time : std::min(scaled(scenario.duration, 1000), longest_time);
            ++runs_;
            return Examiner::outlook(scenario, work_of_outlook);
        };
        const bool died = result_.after.trial.standing == Trial::Standing::died;
        if (!died && !result_.met()) return;
        if (!died) {
            const Trial later = run_on(best);
            if (later.standing != Trial::Standing::died) return;
            result_.later = later;
        }
        const Choice roomiest = space_.roomiest(best);
        const Trial longest = died && roomiest == best ? result_.after.trial : run_on(roomiest);
        const Trial& before = examiner_.before();
        const Trial& sooner = before.standing == Trial::Standing::died || died ? before : *result_.later;
        if (longest.standing == Trial::Standing::died && longest.reached > 0ns && longest.reached >= sooner.reached)
            result_.leak = longest;
    }

    void gather() {
        Search& winner = searches_.front();
        double least = winner.figure_of(winner.trial_at(winner.best())) - 0.02;
        for (Search& each : searches_) {
            const Trial& best = each.trial_at(each.best());
            if (&each != &winner && best.standing != Trial::Standing::refused && examiner_.goal().measure)
                result_.alternatives.push_back({space_.changes_at(each.best()), best});
            for (const auto& [point, trial] : each.trials()) {
                const Candidate& tried = result_.tried.emplace_back(Candidate{space_.changes_at(point), trial});
                if (!result_.met() || !each.is_fragile(point) || each.figure_of(trial) >= least) continue;
                least = each.figure_of(trial);
                result_.edge = tried;
            }
        }
        retire();
    }

    const SearchSpace& space_;
    const Examiner& examiner_;
    const TuneOptions& options_;
    TuneResult& result_;
    /// Those outside the searches.
    std::atomic<Count> runs_ = 0;
    /// The best first.
    std::vector<Search> searches_;
};

}  // namespace

TuneResult tune(const ScenarioFile& file, Changes changes, const TuneOptions& options) {
    if (options.goal.horizon && changes.duration && changes.duration != options.goal.horizon)
        throw BadInput("the goal and --duration name different times; give one of them");
    if (options.goal.horizon) changes.duration = options.goal.horizon;
    require_start(file, changes);
    const Scenario scenario = file.scenario(changes);
    // Mistakes in the axes are told before anything runs.
    const SearchSpace unchecked(file, changes, {}, options.vary, options.keep);
    options.progress("running the scenario as it stands");
    Examiner examiner(options.goal, scenario);
    complete_goal(examiner, scenario, options.vary.empty());
    const SearchSpace space(file, changes, examiner.before(), options.vary, options.keep);
    TuneResult result{.goal = examiner.goal(), .scenario_before = scenario, .before = examiner.before(), .runs = 1};
    for (const Knob& knob : space.knobs()) result.knobs.push_back(knob.axis.name);
    Tuner(space, examiner, options, result).tune();
    return result;
}

}  // namespace jvmsim
