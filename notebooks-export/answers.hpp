#pragma once

#include <string>
#include <vector>

#include "study/explain/answers.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

std::string text_of_answers(const std::vector<Answer>& answers);
Json json_of_answers(const std::vector<Answer>& answers);

}  // namespace jvmsim
