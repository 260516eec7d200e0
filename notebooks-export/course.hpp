#pragma once

#include <map>
#include <string>

#include "study/workshop/course.hpp"

namespace jvmsim {

/// The student's page, in Markdown: the lesson's text, its goal, and what may be changed.
std::string handout_of(const Chapter& chapter);

/// The whole course, by path: students/ without solutions, and trainer/ with each attempt checked. With `reports`, the
/// trainer also gets each lesson's fault and fixes as charts.
std::map<std::string, std::string> files_of(const Course& course, bool reports);

}  // namespace jvmsim
