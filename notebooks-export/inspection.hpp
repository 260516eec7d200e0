#pragma once

#include <string>

#include "notebooks-export/table.hpp"
#include "study/inspect.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// "JDK 8u60, Parallel, 4 GB heap", as far as the log tells.
std::string describe_jvm(const Inspection& inspection);
/// A label and a figure for each metric that the log tells.
std::vector<Row> rows_of(const Inspection& inspection);

std::string text_of_inspection(const Inspection& inspection);
Json json_of_inspection(const Inspection& inspection);

}  // namespace jvmsim
