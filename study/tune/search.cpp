#include "study/tune/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "study/sweep/sweep.hpp"

namespace jvmsim {
namespace {

using Tier = Score::Tier;

/// A flag must improve the goal's figure by this much to be worth having.
constexpr double price_of_flag = 0.008;
/// And e times the memory must, by this much.
constexpr double price_of_memory = 0.01;
/// Differences below this are nothing to search for.
constexpr double negligible = 0.002;
/// What may be given up to stand further from a cliff.
constexpr double price_of_plateau = 0.012;

constexpr int few_values = 10;

Score score_of_failure(const Trial& trial) {
    if (trial.standing == Trial::Standing::breaks_limit) {
        double shortfall = 0;
        for (const Expectation::Verdict& limit : trial.limits) shortfall += limit.shortfall;
        // Where the shortfall is flat, less time in collections is the likely way out.
        return {Tier::breaks_limit, shortfall + 0.02 * std::log(*trial.metrics["gc_overhead"] + 1e-4)};
    }
    if (trial.standing == Trial::Standing::refused) return {Tier::hopeless, 0};
    return {Tier::died, -std::log(seconds(trial.reached) + 1e-3)};
}

bool clearly_below(Score a, Score b) { return a.tier != b.tier ? a.tier < b.tier : a.value < b.value - negligible / 4; }

}  // namespace

Search::Search(Problem problem, Choice start) : problem_(problem), best_(std::move(start)) {
    const auto collector = static_cast<unsigned>(problem_.space->collector_at(best_));
    for (std::size_t index = 0; index < best_.size(); ++index) {
        const Knob& knob = problem_.space->knobs()[index];
        if (knob.axis.kind == Axis::Kind::collector) continue;
        if ((knob.readers >> collector & 1U) == 0) {
            best_[index] = untouched;
        } else if (knob.optional || knob.size() > 1) {
            active_.push_back(index);
        }
    }
}

void Search::begin(Effort allowed, const ForEach& for_each) {
    for_each_ = &for_each;
    limit_ = {spent_.runs + allowed.runs, spent_.work + allowed.work};
    trial_at(best_);
    best_of(best_, {});
}

void Search::run(const std::vector<Choice>& points, bool loaded) {
    std::vector<Trial> trials(points.size());
    const auto run_one = [&](std::size_t index) {
        Scenario scenario = problem_.space->scenario_at(points[index]);
        if (loaded) scenario = under_load(std::move(scenario), 1 + problem_.margin);
        trials[index] = problem_.examiner->examine(scenario, problem_.length, problem_.most_work_each);
    };
    points.size() > 1 ? (*for_each_)(points.size(), run_one) : in_turn(points.size(), run_one);
    for (std::size_t index = 0; index < points.size(); ++index) {
        spent_.runs += trials[index].standing == Trial::Standing::refused ? 0 : 1;
        spent_.work += trials[index].work;
        (loaded ? loaded_trials_ : trials_).emplace(points[index], std::move(trials[index]));
    }
}

const Trial& Search::trial_at(const Choice& point) {
    if (!trials_.contains(point)) run({point}, false);
    return trials_.at(point);
}

double Search::figure_of(const Trial& trial) const {
    const Goal& goal = problem_.examiner->goal();
    return trial.value ? magnitude(*trial.value, goal.measure->unit) * (goal.maximises ? -1 : 1) : 0;
}

double Search::cost_of(const Choice& point) const {
    const Trial& trial = trials_.at(point);
    const double growth = (trial.memory() + 1) / (problem_.examiner->before().memory() + 1);
    double cost = figure_of(trial) + price_of_memory * std::log(std::max(growth, 1.0));
    for (std::size_t index = 0; index < point.size(); ++index)
        cost += point[index] != untouched && problem_.space->knobs()[index].optional ? price_of_flag : 0;
    return cost;
}

Score Search::score_of(const Choice& point) const {
    const Trial& trial = trials_.at(point);
    if (!trial.meets()) {
        Score score = score_of_failure(trial);
        score.value += cost_of(point) - figure_of(trial);
        return score;
    }
    const auto loaded = loaded_trials_.find(point);
    if (loaded == loaded_trials_.end() || loaded->second.meets()) return {Tier::sound, cost_of(point)};
    const Score failure = score_of_failure(loaded->second);
    return {Tier::fragile, failure.value + (failure.tier == Tier::breaks_limit ? 0 : 1000)};
}

int Search::position_of(const Choice& point, std::size_t knob) const {
    return point[knob] == untouched ? problem_.space->knobs()[knob].home : point[knob];
}

std::vector<Choice> Search::moves(const Choice& from, std::size_t knob, int step) const {
    const Knob& which = problem_.space->knobs()[knob];
    std::vector<Choice> points;
    if (which.ordered) {
        for (const int way : {-step, step})
            points.emplace_back(from)[knob] = std::clamp(position_of(from, knob) + way, 0, which.size() - 1);
    } else {
        for (int position = 0; position < which.size(); ++position) points.emplace_back(from)[knob] = position;
    }
    if (which.optional) points.emplace_back(from)[knob] = untouched;
    std::erase(points, from);
    return points;
}

Choice Search::best_of(const Choice& from, std::vector<Choice> others) {
    std::vector<Choice> fresh;
    for (const Choice& point : others) {
        const bool affordable = !exhausted() && spent_.runs + std::ssize(fresh) < limit_.runs;
        if (affordable && !trials_.contains(point) && std::ranges::count(fresh, point) == 0) fresh.push_back(point);
    }
    run(fresh, false);
    std::erase_if(others, [&](const Choice& point) { return !trials_.contains(point); });
    // Only a point that would win is tried under more load.
    while (true) {
        const Choice* winner = &from;
        for (const Choice& point : others) {
            if (clearly_below(score_of(point), score_of(*winner))) winner = &point;
        }
        if (problem_.margin == 0 || !trials_.at(*winner).meets() || loaded_trials_.contains(*winner)) return *winner;
        if (exhausted() && winner != &from) return from;
        run({*winner}, true);
    }
}

Choice Search::descend(Choice from, const std::vector<std::size_t>& knobs, int parts, std::optional<double> to_beat) {
    std::vector<int> steps(from.size());
    for (const std::size_t knob : knobs) {
        const auto size = static_cast<unsigned>(problem_.space->knobs()[knob].size());
        steps[knob] = static_cast<int>(std::bit_floor(std::max(size / static_cast<unsigned>(parts), 1U)));
    }
    while (!exhausted() && std::ranges::max(steps) > 0) {
        for (const std::size_t knob : knobs) {
            if (steps[knob] == 0) continue;
            const Knob& which = problem_.space->knobs()[knob];
            // A flag with few values often does nothing until its last one, so its first move tries both ends too.
            std::vector<Choice> tried = moves(from, knob, steps[knob]);
            if (which.ordered && which.size() <= few_values && !std::exchange(has_tried_ends_[knob], true))
                std::ranges::copy(moves(from, knob, which.size()), std::back_inserter(tried));
            const Choice next = best_of(from, tried);
            if (to_beat && score_of(next).tier == Tier::sound) {
                if (cost_of(next) < *to_beat) return next;
            } else if (next != from) {
                from = next;
                if (which.ordered) continue;
            }
            const auto is_alike = [&](const Choice& point) {
                if (!trials_.contains(point)) return true;
                const Score here = score_of(from);
                const Score there = score_of(point);
                const double price =
                    (point[knob] != untouched ? price_of_flag : 0) - (from[knob] != untouched ? price_of_flag : 0);
                return here.tier == there.tier && std::abs(there.value - price - here.value) < negligible;
            };
            // Small steps are not worth a flag that large ones were not, nor the runs while seeking a way back.
            const bool is_small = (from[knob] == untouched || to_beat) && steps[knob] * 16 <= which.size();
            steps[knob] = !which.ordered || is_small || std::ranges::all_of(tried, is_alike) ? 0 : steps[knob] / 2;
        }
    }
    return from;
}

bool Search::cross_limit(double least_gain) {
    if (score().tier != Tier::sound) return false;
    const double to_beat = cost_of(best_) - negligible;
    const Choice* nearest = nullptr;
    double least_distance = 0;
    for (const auto& [point, trial] : trials_) {
        if (!trial.value || score_of(point).tier == Tier::sound || std::ranges::count(crossed_, point) > 0 ||
            figure_of(trial) > figure_of(trials_.at(best_)) - least_gain) {
            continue;
        }
        double distance = 0;
        for (const std::size_t knob : active_) {
            const int apart = std::abs(position_of(point, knob) - position_of(best_, knob));
            distance += point[knob] == best_[knob] ? 0 : 0.1 + ratio(apart, problem_.space->knobs()[knob].size());
        }
        if (nearest == nullptr || distance < least_distance)
            std::tie(nearest, least_distance) = std::pair(&point, distance);
    }
    if (nearest == nullptr) return false;
    crossed_.push_back(*nearest);
    std::vector<std::size_t> others = active_;
    std::erase_if(others, [&](std::size_t knob) { return (*nearest)[knob] != best_[knob]; });
    if (others.empty()) return false;
    const Choice back = descend(*nearest, others, 4, to_beat);
    if (!clearly_below(score_of(back), score())) return false;
    std::vector<std::size_t> blocked = active_;
    std::erase_if(blocked, [&](std::size_t knob) { return std::ranges::count(others, knob) > 0; });
    best_ = descend(back, blocked, 16);
    return true;
}

/// A Sobol sample of the box around the best point that reaches one `parts`th of each range to either side.
bool Search::try_neighbours(int parts, std::size_t count) {
    std::vector<std::size_t> knobs;
    std::vector<std::size_t> widths;
    std::vector<int> lows;
    for (const std::size_t knob : active_) {
        const Knob& which = problem_.space->knobs()[knob];
        if (best_[knob] == untouched || (!which.ordered && parts > 1)) continue;
        const int reach = std::max(which.size() / parts, 1);
        knobs.push_back(knob);
        lows.push_back(std::max(best_[knob] - reach, 0));
        widths.push_back(static_cast<std::size_t>(std::min(best_[knob] + reach + 1, which.size()) - lows.back()));
    }
    if (knobs.empty()) return false;
    std::vector<Choice> points(count, best_);
    for (Choice& point : points) {
        const std::vector<std::size_t> offsets = sobol_point(sampled_++, widths);
        for (std::size_t index = 0; index < knobs.size(); ++index)
            point[knobs[index]] = lows[index] + static_cast<int>(offsets[index]);
    }
    const Choice from = best_;
    best_ = best_of(from, std::move(points));
    return best_ != from;
}

void Search::explore(Effort allowed, const ForEach& for_each) {
    begin(allowed, for_each);
    if (active_.empty()) return;
    try_neighbours(1, static_cast<std::size_t>(allowed.runs / 3));
    if (score().tier >= Tier::died) best_ = best_of(best_, {problem_.space->roomiest(best_)});
    best_ = descend(best_, active_, 4);
}

void Search::refine(Effort allowed, const ForEach& for_each) {
    begin(allowed, for_each);
    if (active_.empty()) return;
    const bool is_given =
        std::ranges::none_of(active_, [&](std::size_t knob) { return problem_.space->knobs()[knob].optional; });
    // Each way of looking further is tried only when those before it have found nothing.
    for (bool moved = true; moved && !exhausted();) {
        const Choice from = best_;
        best_ = descend(best_, active_, 4);
        moved = best_ != from || cross_limit(0.02) || cross_limit(0.1);
        for (const int parts : {16, 8, 4, 2, 1}) {
            if (!moved && (is_given || parts == 8)) moved = try_neighbours(parts, is_given ? 16 : 8);
        }
    }
}

void Search::borrow_from(const Search& other, const ForEach& for_each) {
    std::vector<Choice> points;
    for (const auto& [point, trial] : other.trials_) {
        if (trial.standing == Trial::Standing::breaks_limit &&
            figure_of(trial) < figure_of(other.trials_.at(other.best_)) - 0.02) {
            points.push_back(point);
        }
    }
    std::ranges::stable_sort(points, {}, [&](const Choice& point) { return other.score_of(point); });
    points.resize(std::min<std::size_t>(points.size(), 2));
    points.push_back(other.best_);
    for (Choice& point : points) {
        const Choice theirs = std::exchange(point, best_);
        for (const std::size_t knob : active_) {
            if (std::ranges::count(other.active_, knob) > 0) point[knob] = theirs[knob];
        }
    }
    begin({2 * std::ssize(points), unlimited}, for_each);
    best_ = best_of(best_, std::move(points));
}

/// Any cap that is high enough scores the same. This finds where that plateau begins, and stands well inside it.
void Search::moderate(std::size_t knob) {
    const Knob& which = problem_.space->knobs()[knob];
    const int depth = std::max(which.size() / 8, 1);
    if (!which.optional || !which.ordered || best_[knob] == untouched) return;
    Choice point = best_;
    const auto is_as_good = [&](int position) {
        point[knob] = position;
        return trial_at(point).meets() && std::abs(cost_of(point) - cost_of(best_)) < negligible / 4;
    };
    const int way = best_[knob] > which.home ? 1 : -1;
    int worse = which.home;
    int good = best_[knob] - way * depth;
    if ((good - worse) * way <= 0 || !is_as_good(good)) return;
    while (std::abs(good - worse) > 1) {
        const int middle = (good + worse) / 2;
        (is_as_good(middle) ? good : worse) = middle;
    }
    if (is_as_good(good + way * depth) && score_of(best_of(point, {})).tier == Tier::sound) best_ = point;
}

void Search::settle(const ForEach& for_each) {
    begin({4 * std::ssize(active_), unlimited}, for_each);
    if (score().tier != Tier::sound) return;
    for (const std::size_t knob : active_) moderate(knob);
    const double most = cost_of(best_) + price_of_plateau;
    for (const std::size_t knob : active_) {
        const Knob& which = problem_.space->knobs()[knob];
        if (best_[knob] == untouched || !which.ordered) continue;
        std::vector<Choice> sides = moves(best_, knob, std::max(which.size() / 24, 1));
        std::erase_if(sides, [&](const Choice& side) { return side[knob] == untouched; });
        const auto holds = [&](const Choice& side) {
            return trial_at(side).meets() && score_of(side).tier == Tier::sound;
        };
        if (std::ranges::count_if(sides, holds) != 1 || sides.size() != 2) continue;
        const Choice safer = *std::ranges::find_if(sides, holds);
        if (cost_of(safer) <= most && score_of(best_of(safer, {})).tier == Tier::sound) best_ = safer;
    }
}

}  // namespace jvmsim
