#pragma once

#include "notebooks-export/report/report.hpp"
#include "study/compare.hpp"
#include "study/tune/tune.hpp"

namespace jvmsim {

/// The scenario before and after tuning, run once more for the charts. There is no "after" if nothing was changed, or
/// if the search gave up on it.
std::vector<Run> runs_of(const TuneResult& result, const Audience& audience);

Report report_of(const ScenarioFile& file, const TuneResult& result, std::span<const Run> runs,
                 const std::deque<Series>& series);

}  // namespace jvmsim
