#include <nlohmann/json.hpp>

#include "models/costs.hpp"
#include "models/flags/jdk_profile.hpp"
#include "study/workshop/course.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

/// On a machine that takes `factor` times as long for everything but the lesson's own steps and costs.
Lesson on_another_machine(const Lesson& lesson, double factor) {
    const Scenario scenario = lesson.file().scenario();
    const Costs costs(profile_for(scenario.jvm.jdk), scenario.costs);
    Json json = lesson.file().json();
    for (std::size_t row = 0; row < cost_table.size(); ++row) {
        const std::string name(cost_table[row].name);
        if (cost_table[row].unit == CostEntry::Unit::nanos && !scenario.costs.contains(name))
            json["costs"][name] = costs.at(row) * factor;
    }
    return Lesson({lesson.file().name(), json.dump()});
}

TEST_CASE("no lesson's verdict depends on the cost profile, within a factor of three") {
    const Course course = built_in_course();
    REQUIRE(course.chapters.size() >= 8);
    for (const Chapter& chapter : course.chapters) {
        for (const double factor : {1.0 / 3, 3.0}) {
            const Lesson lesson = on_another_machine(chapter.lesson, factor);
            const auto passes = [&](const Changes& changes) {
                return std::ranges::all_of(lesson.check(changes).claims, &CheckedClaim::holds);
            };
            INFO(lesson.file().name(), " at ", factor);
            CHECK(!passes({}));
            for (const Attempt& attempt : chapter.attempts)
                CHECK_MESSAGE(passes(attempt.changes) == attempt.is_fix, attempt.words);
        }
    }
}

}  // namespace
}  // namespace jvmsim::testing
