#pragma once

#include "study/for_each.hpp"

namespace jvmsim {

/// Runs the jobs on so many threads. The first exception stops the rest, and is thrown again.
ForEach on_threads(int threads);

}  // namespace jvmsim
