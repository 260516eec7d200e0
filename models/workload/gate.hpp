#pragma once

#include "models/scenario.hpp"
#include "sim/random.hpp"

namespace jvmsim {

/// A step's `every` and `chance`: on which passes through its list it runs.
class Gate {
public:
    Gate(Count every, double chance, Random random)
        : every_(every), chance_(chance), until_turn_(every), random_(random), misses_left_(draw_misses()) {}

    [[nodiscard]] bool always() const { return every_ == 1 && chance_ >= 1; }

    /// In how many of the next `passes` the step runs.
    Count hits(Count passes) {
        if (always()) return passes;
        if (passes < until_turn_) {
            until_turn_ -= passes;
            return 0;
        }
        const Count turns = 1 + (passes - until_turn_) / every_;
        until_turn_ += turns * every_ - passes;
        if (chance_ >= 1) return turns;
        if (turns <= misses_left_) {
            misses_left_ -= turns;
            return 0;
        }
        const Count others = turns - misses_left_ - 1;
        misses_left_ = draw_misses();
        return 1 + (others > 0 ? random_.binomial(others, chance_) : 0);
    }

    /// How many passes go by before the next one in which it runs.
    [[nodiscard]] double quiet_passes() const { return real(until_turn_ - 1) + real(misses_left_) * real(every_); }

private:
    Count draw_misses() { return chance_ >= 1 ? 0 : chance_ <= 0 ? unlimited : random_.geometric(chance_); }

    Count every_;
    double chance_;
    Count until_turn_;
    Random random_;
    Count misses_left_;
};

}  // namespace jvmsim
