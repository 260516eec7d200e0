#pragma once

#include "models/metrics.hpp"
#include "study/fit/draft.hpp"

namespace jvmsim::fit {

/// A draft, simulated and measured as a log is.
struct Trial {
    Metrics metrics;
    Totals totals;
};

/// Runs the very text that would be written, for `time` seconds. Without `shows_survivors`, it hides what the log does.
Trial try_out(const Draft& draft, double time, bool shows_survivors = true);

}  // namespace jvmsim::fit
