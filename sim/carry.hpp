#pragma once

#include "sim/units.hpp"

namespace jvmsim {

/// Sums fractions, and hands out the whole numbers.
class Carry {
public:
    Count take(double amount) {
        const Count taken = whole((sum_ += amount) + 1e-6);
        sum_ -= real(taken);
        return taken;
    }

private:
    double sum_ = 0;
};

}  // namespace jvmsim
