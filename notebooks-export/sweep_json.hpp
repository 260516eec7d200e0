#pragma once

#include <string>

#include "study/sweep/summary.hpp"

namespace jvmsim {

Json json_of_point(const SweepLayout& layout, const SweepRow& row);
/// All but the points.
Json json_of_findings(const SweepResult& result);

/// One JSON value in pieces, so that the points need not be held: `{"points": [`, a line for each, and the findings.
class SweepJson {
public:
    [[nodiscard]] std::string next(const SweepLayout& layout, const SweepRow& row);
    [[nodiscard]] std::string end(const SweepResult& result) const;

private:
    bool started_ = false;
};

}  // namespace jvmsim
