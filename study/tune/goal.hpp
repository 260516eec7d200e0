#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/expectation.hpp"

namespace jvmsim {

/// What the user wants: a figure to make least or most, within limits. Surviving is always one of them.
/// A bare metric is the tuned run's, and `before.metric` the scenario's as it stands.
struct Goal {
    /// None if any setting that meets the limits will do.
    std::optional<Formula> measure{};
    std::string measure_text{};
    bool maximises = false;
    std::vector<Expectation> limits{};
    /// From "in 30 days".
    std::optional<Duration> horizon{};
    /// All that the measure and the limits read.
    std::vector<Reading> readings{};

    static constexpr const char* after = "after";

    /// Reads clauses joined by "with", "and" or ";": "least memory with p99 under 50 ms and full_gcs == 0".
    /// Throws BadInput.
    void add(const std::string& text);

    /// "least memory", or "meet the limits".
    [[nodiscard]] std::string text() const;
};

}  // namespace jvmsim
