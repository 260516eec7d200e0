#pragma once

#include <string>
#include <vector>

#include "study/check.hpp"

namespace jvmsim {

/// A scenario with a fault, and under its key "lesson" the goal that a student is to reach and what they may change.
class Lesson {
public:
    struct Parameter {
        std::string name;
        std::vector<std::string> choices;
    };

    /// Throws BadInput if the file's "lesson" cannot be read.
    explicit Lesson(ScenarioFile file);

    /// The lesson that a name or a file stands for, if it is one. A copy of a built-in lesson stands for the original,
    /// so that editing the copy changes neither the workload nor the goal.
    static std::optional<Lesson> find(const std::string& name);

    /// Whether the goal is met with a student's flags and parameters. Throws BadInput for any other change.
    [[nodiscard]] CheckedFile check(const Changes& changes) const;

    [[nodiscard]] const ScenarioFile& file() const { return file_; }

    Count minutes = 0;
    /// Claims, as in "expect".
    std::vector<std::string> goal;
    /// Flags whose final values must stay as they are, and "collector".
    std::vector<std::string> fixed;
    std::vector<Parameter> parameters;

private:
    void require_permitted(const Changes& changes) const;

    ScenarioFile file_;
    /// Of the goal.
    std::string place_;
};

}  // namespace jvmsim
