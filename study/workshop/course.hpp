#pragma once

#include <string_view>
#include <vector>

#include "study/workshop/lesson.hpp"

namespace jvmsim {

/// What a student might try, from a line of the trainer's notes: "- Fix `FLAGS`: why" or "- Miss `FLAGS`: why".
struct Attempt {
    bool is_fix = false;
    /// As typed after `jvmsim check LESSON`.
    std::string words;
    std::string why;
    Changes changes;
};

/// A built-in lesson with its texts, which are Markdown.
struct Chapter {
    Lesson lesson;
    std::string_view scenario;
    std::string_view handout;
    /// For the trainer, up to the attempts.
    std::string_view notes;
    std::vector<Attempt> attempts;
};

/// The built-in workshop, from scenarios/workshop/.
struct Course {
    std::string_view for_students;
    std::string_view for_trainer;
    std::vector<Chapter> chapters;
};

Course built_in_course();

}  // namespace jvmsim
