#pragma once

#include <string>
#include <vector>

#include "notebooks-export/table.hpp"
#include "study/tune/tune.hpp"

namespace jvmsim {

/// The finding, in a sentence or three.
std::string finding_of(const TuneResult& result);
/// One row of headings, and then before and after for the goal's figure and for the metrics that tell.
std::vector<Row> table_of_tuning(const TuneResult& result);
/// What gets worse, what each change is for, and what else could be chosen.
std::vector<std::string> trade_offs_of(const TuneResult& result);
std::string goal_of(const TuneResult& result);
std::string margin_of(const TuneResult& result);
/// How many runs the search took, over what, and how long they were.
std::string method_of(const TuneResult& result);

std::string text_of_tuning(const TuneResult& result);
Json json_of_tuning(const TuneResult& result);

}  // namespace jvmsim
