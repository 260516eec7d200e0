#pragma once

#include <span>
#include <string>
#include <vector>

#include "notebooks-export/table.hpp"
#include "study/sweep/summary.hpp"

namespace jvmsim {

/// One row of headings, and one for each point. `metrics` are rows of `metric_table`; with none, it picks them.
std::vector<Row> table_of_points(const SweepLayout& layout, std::span<const SweepRow> rows,
                                 std::vector<std::size_t> metrics = {});
/// One row of headings, and one for each figure that varies.
std::vector<Row> table_of_influences(const SweepResult& result);

/// "12 points: 9 completed, 3 oom_metaspace."
std::string sentence_of_outcomes(const SweepResult& result);
/// "The smallest MaxMetaspaceSize that survives is 128m; 96m ends in oom_metaspace."
std::string sentence_of(const Cliff& cliff, const SweepLayout& layout);

std::string text_of_points(const SweepLayout& layout, std::span<const SweepRow> rows,
                           const std::vector<std::size_t>& metrics);
/// The outcomes, the influences and the cliffs.
std::string text_of_findings(const SweepResult& result);

}  // namespace jvmsim
