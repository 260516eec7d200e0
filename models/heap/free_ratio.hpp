#pragma once

#include <algorithm>
#include <utility>

#include "sim/units.hpp"

namespace jvmsim {

/// The capacity at which `used` leaves this share free.
constexpr Bytes capacity_with_free(Bytes used, double free_share) {
    return free_share < 1 ? scaled(used, 1 / (1 - free_share)) : unlimited;
}

/// The old generation and the high-water mark shrink reluctantly: by 0, 10, 40 and then 100 percent of the excess on
/// consecutive occasions.
class ShrinkDamper {
public:
    Bytes next(Bytes excess) {
        return excess / 100 * std::exchange(percent_, percent_ == 0 ? 10 : std::min(percent_ * 4, 100));
    }
    void reset() { percent_ = 0; }

private:
    int percent_ = 0;
};

}  // namespace jvmsim
