#pragma once

#include "study/fit/curve.hpp"
#include "study/fit/history.hpp"

namespace jvmsim::fit {

/// Adds what follows the last collection, and makes up times for a log that has none.
void complete_times(History& history);

/// The bytes allocated, against time.
Curve allocation_of(const History& history);

}  // namespace jvmsim::fit
