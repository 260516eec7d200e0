#pragma once

#include <span>
#include <string>
#include <vector>

#include "notebooks-export/table.hpp"
#include "study/check.hpp"
#include "study/run.hpp"

namespace jvmsim {

// Answers as text for people.

std::string text_of_run(const Run& run);
std::string text_of_comparison(const std::vector<Run>& runs);
std::string text_of_launch(const JvmSpec& spec, const Launch& jvm);

// Their parts, which reports show too.

std::vector<Row> rows_of_run(const Run& run);
std::vector<Row> rows_of_comparison(std::span<const Run> runs);
std::string text_of_story(const std::vector<Story::Line>& story, bool timed = true);
/// Under a heading of their own. Empty if there are none.
std::string text_of_findings(const std::vector<Diagnosis::Finding>& findings);
/// What "~" means, if these rows have one.
std::string note_on_noise(const std::vector<Row>& rows);
std::string outcome_of(const Run& run);
/// What a variant changes on the command line.
std::string flags_of(const Run& run, const Run& base);

/// "JDK 8, ParNew with CMS, 4 GB heap, 16 CPUs".
std::string describe_jvm(const JvmSpec& spec, const Launch& jvm);

}  // namespace jvmsim
