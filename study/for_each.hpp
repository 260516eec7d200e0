#pragma once

#include <cstddef>
#include <functional>

namespace jvmsim {

/// Calls a job with each number below a count, starting them in order, perhaps on several threads.
using ForEach = std::function<void(std::size_t, const std::function<void(std::size_t)>&)>;

inline void in_turn(std::size_t jobs, const std::function<void(std::size_t)>& job) {
    for (std::size_t index = 0; index < jobs; ++index) job(index);
}

}  // namespace jvmsim
