#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

#include "study/for_each.hpp"
#include "study/tune/knobs.hpp"

namespace jvmsim {

/// Lower is better, and the tier counts first.
struct Score {
    /// `fragile`: it meets the goal, but not under more load.
    enum class Tier : std::uint8_t { sound, fragile, breaks_limit, died, hopeless };

    Tier tier = Tier::hopeless;
    double value = 0;

    auto operator<=>(const Score&) const = default;
};

/// Runs, and their work in events.
struct Effort {
    Count runs = 0;
    Count work = 0;
};

/// A pattern search over the knobs of one collector. It never depends on how many threads run it.
///
/// Each knob in turn is moved both ways, by a step that halves when neither way is better. That stops at a limit: a
/// smaller heap breaks it, and no other knob lowers the memory. So the search then steps over the limit, and moves the
/// other knobs to get back within it.
class Search {
public:
    struct Problem {
        const SearchSpace* space;
        const Examiner* examiner;
        /// How much of the scenario each trial runs.
        Duration length;
        /// The share of extra load under which a sound point still meets the limits.
        double margin;
        Count most_work_each;
    };

    Search(Problem problem, Choice start);

    /// Looks over the whole range, and descends from the best point seen.
    void explore(Effort allowed, const ForEach& for_each);
    /// Works along the limits and among the neighbours.
    void refine(Effort allowed, const ForEach& for_each);
    /// Tries, under this collector, the best point of another, and the better ones that came nearest to its limits.
    void borrow_from(const Search& other, const ForEach& for_each);
    /// Takes back what a flag overdoes, and steps away from a nearby cliff, where that costs next to nothing.
    void settle(const ForEach& for_each);

    [[nodiscard]] const Choice& best() const { return best_; }
    [[nodiscard]] Score score() const { return score_of(best_); }
    [[nodiscard]] const Effort& spent() const { return spent_; }
    /// Runs it if need be.
    const Trial& trial_at(const Choice& point);
    [[nodiscard]] const std::map<Choice, Trial>& trials() const { return trials_; }
    [[nodiscard]] bool is_fragile(const Choice& point) const { return score_of(point).tier == Score::Tier::fragile; }
    /// The goal's figure, on a scale where 0.01 is about 1%.
    [[nodiscard]] double figure_of(const Trial& trial) const;

private:
    void begin(Effort allowed, const ForEach& for_each);
    [[nodiscard]] bool exhausted() const { return spent_.runs >= limit_.runs || spent_.work >= limit_.work; }
    void run(const std::vector<Choice>& points, bool loaded);

    /// A point that has not been tried under more load counts as sound.
    [[nodiscard]] Score score_of(const Choice& point) const;
    [[nodiscard]] double cost_of(const Choice& point) const;
    [[nodiscard]] int position_of(const Choice& point, std::size_t knob) const;
    [[nodiscard]] std::vector<Choice> moves(const Choice& from, std::size_t knob, int step) const;

    /// The best of them all, which is `from` unless another is clearly better.
    Choice best_of(const Choice& from, std::vector<Choice> others);
    /// With `to_beat`, it stops at the first sound point that costs less, and ignores any that costs more.
    Choice descend(Choice from, const std::vector<std::size_t>& knobs, int parts, std::optional<double> to_beat = {});
    void moderate(std::size_t knob);
    bool cross_limit(double least_gain);
    bool try_neighbours(int parts, std::size_t count);

    Problem problem_;
    std::vector<std::size_t> active_;
    Choice best_;
    std::map<Choice, Trial> trials_;
    std::map<Choice, Trial> loaded_trials_;
    std::vector<Choice> crossed_;
    std::map<std::size_t, bool> has_tried_ends_;
    std::size_t sampled_ = 1;
    Effort spent_;
    Effort limit_;
    const ForEach* for_each_ = nullptr;
};

}  // namespace jvmsim
