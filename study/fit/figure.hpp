#pragma once

#include <algorithm>
#include <string_view>

#include "models/metrics.hpp"

namespace jvmsim::fit {

/// One figure, as the evidence and the fitted scenario give it.
struct Figure {
    /// For programs.
    std::string_view name;
    std::string_view label;
    MetricSpec::Unit unit;
    double observed;
    double simulated;

    /// Within a fifth or, for a count, within two.
    [[nodiscard]] bool agrees() const {
        const double slack = unit == MetricSpec::Unit::count ? 2 : unit == MetricSpec::Unit::bytes ? real(mib) : 0.01;
        return std::max(simulated - observed, observed - simulated) <= std::max(observed / 5, slack);
    }
};

}  // namespace jvmsim::fit
