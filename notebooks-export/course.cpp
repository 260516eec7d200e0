#include "notebooks-export/course.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/report/page.hpp"

namespace jvmsim {
namespace {

std::string title_of(const Lesson& lesson) {
    return fmt::format("{}: {}", lesson.file().name(), lesson.file().title());
}

std::string contents_of(const Course& course) {
    std::string text = "\n| Lesson | Minutes | The fault |\n|---|--:|---|\n";
    Count minutes = 0;
    for (const Chapter& chapter : course.chapters) {
        const Lesson& lesson = chapter.lesson;
        text += fmt::format("| [{}]({}.md) | {} | {} |\n", title_of(lesson), lesson.file().name(), lesson.minutes,
                            lesson.file().description());
        minutes += lesson.minutes;
    }
    return text + fmt::format("| All | {} | |\n", minutes);
}

std::string result_of(const Lesson& lesson, const Changes& changes) {
    std::string text;
    for (const CheckedClaim& claim : lesson.check(changes).claims)
        text += fmt::format("  - `{}` {}: `{}`\n", claim.claim, claim.holds ? "holds" : "fails", claim.detail);
    return text;
}

std::string notes_of(const Chapter& chapter, bool reports) {
    const Lesson& lesson = chapter.lesson;
    std::string text = fmt::format("# {}\n\n{} minutes. [The handout](../students/{}.md).", title_of(lesson),
                                   lesson.minutes, lesson.file().name());
    if (reports) text += fmt::format(" [The fault and its fixes, as charts]({}.html).", lesson.file().name());
    text += fmt::format("\n\n{}\n- As it is\n{}", chapter.notes, result_of(lesson, {}));
    for (const Attempt& attempt : chapter.attempts)
        text += fmt::format("- **{}** `{}`: {}\n{}", attempt.is_fix ? "Fix" : "Miss", attempt.words, attempt.why,
                            result_of(lesson, attempt.changes));
    return text;
}

/// The lesson beside its fixes, each as a variant.
std::string report_page(const Chapter& chapter) {
    Json json = chapter.lesson.file().json();
    Json& variants = json["variants"] = Json::object();
    for (const Attempt& attempt : chapter.attempts) {
        if (!attempt.is_fix) continue;
        Json& variant = variants[fmt::format("fix_{}", variants.size() + 1)] = {{"flags", attempt.changes.flags}};
        for (const auto& [name, value] : attempt.changes.set) variant["set"][name] = value;
    }
    const ScenarioFile file(chapter.lesson.file().name(), json.dump());
    std::deque<Series> series;
    std::vector<Run> runs;
    runs.reserve(file.variants().size());
    for (const std::string& variant : file.variants())
        runs.push_back(run_scenario(file, {.variant = variant}, 1, {&series.emplace_back(file.variants().size())}));
    Report report = report_of(file, runs, series);
    report.command = "jvmsim workshop -o FOLDER";
    return html_of(report);
}

}  // namespace

std::string handout_of(const Chapter& chapter) {
    const Lesson& lesson = chapter.lesson;
    const ScenarioFile& file = lesson.file();
    const JvmSpec jvm = file.scenario().jvm;
    const std::string flags =
        jvm.flags.front().empty() ? "no flags" : fmt::format("`{}`", fmt::join(jvm.flags.front(), " "));
    std::string text = fmt::format("# {}\n\n{}\n\nIt runs on JDK {} and {} CPUs, with {}.\n\n{}\n", title_of(lesson),
                                   file.description(), to_string(jvm.jdk), jvm.cpus, flags, chapter.handout);
    text += fmt::format("- The goal: the run completes, with `{}`.\n- You may add any JVM flag",
                        fmt::join(lesson.goal, "` and `"));
    text += lesson.fixed.empty() ? ".\n"
                                 : fmt::format(" that leaves these as they are: {}.\n", fmt::join(lesson.fixed, ", "));
    for (const Lesson::Parameter& parameter : lesson.parameters)
        text += fmt::format("- You may add `--set {}=VALUE`, with {}.\n", parameter.name,
                            fmt::join(parameter.choices, " or "));
    return text + fmt::format("\n```text\njvmsim check {} YOUR-CHANGES\n```\n", file.name());
}

std::map<std::string, std::string> files_of(const Course& course, bool reports) {
    std::map<std::string, std::string> files;
    files["students/README.md"] = std::string(course.for_students) + contents_of(course);
    files["trainer/README.md"] = std::string(course.for_trainer) + contents_of(course);
    for (const Chapter& chapter : course.chapters) {
        const std::string& name = chapter.lesson.file().name();
        files[fmt::format("students/{}.md", name)] = handout_of(chapter);
        files[fmt::format("students/{}.json", name)] = chapter.scenario;
        files[fmt::format("trainer/{}.md", name)] = notes_of(chapter, reports);
        if (reports) files[fmt::format("trainer/{}.html", name)] = report_page(chapter);
    }
    return files;
}

}  // namespace jvmsim
