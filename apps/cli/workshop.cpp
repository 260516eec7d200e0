#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "notebooks-export/course.hpp"
#include "notebooks-export/report/page.hpp"

namespace jvmsim::cli {
namespace {

namespace fs = std::filesystem;

Json json_of(const Chapter& chapter) {
    const Lesson& lesson = chapter.lesson;
    Json may_set = Json::object();
    for (const Lesson::Parameter& parameter : lesson.parameters) may_set[parameter.name] = parameter.choices;
    return {{"name", lesson.file().name()},  {"title", lesson.file().title()}, {"minutes", lesson.minutes},
            {"goal", lesson.goal},           {"fixed", lesson.fixed},          {"may_set", std::move(may_set)},
            {"handout", handout_of(chapter)}};
}

bool has_charts() {
    try {
        require_charts();
        return true;
    } catch (const BadInput& error) {
        warn({fmt::format("the trainer's notes get no reports: {}", error.what())});
        return false;
    }
}

class WorkshopCommand final : public Command {
public:
    About declare(Options& options) override {
        options.option("LESSON", "", "Print this lesson's handout: its number or its name",
                       [&](const std::string& text) { lesson_ = text; });
        options.text("-o,--output", "FOLDER", "Export the course: the students' copy, and the trainer's notes",
                     folder_);
        options.flag("--force", "Replace files that exist", force_);
        return {"workshop", "Which lessons are there? Give me one, or the whole course.", "-o course"};
    }

    Exit run(bool json) override {
        if (!lesson_.empty() && !folder_.empty())
            throw BadInput("--output exports the whole course; leave the lesson out");
        const Course course = built_in_course();
        if (!folder_.empty()) {
            export_course(course, json);
        } else if (!lesson_.empty()) {
            const Chapter& chapter = chosen(course);
            json ? print(json_of(chapter)) : print(handout_of(chapter));
        } else {
            list(course, json);
        }
        return Exit::done;
    }

private:
    [[nodiscard]] const Chapter& chosen(const Course& course) const {
        const std::string number = fmt::format("{:0>2}-", lesson_);
        for (const Chapter& chapter : course.chapters) {
            const std::string& name = chapter.lesson.file().name();
            if (name == fs::path(lesson_).stem() || name.starts_with(number)) return chapter;
        }
        throw BadInput(
            fmt::format("there is no lesson \"{}\"; give a number from 1 to {}, or a name that `jvmsim workshop` lists",
                        lesson_, course.chapters.size()));
    }

    static void list(const Course& course, bool json) {
        Json lessons = Json::array();
        std::vector<Row> rows;
        for (const Chapter& chapter : course.chapters) {
            const Lesson& lesson = chapter.lesson;
            lessons.push_back(json_of(chapter));
            rows.push_back({lesson.file().name(), lesson.file().title(), fmt::format("{} min", lesson.minutes)});
        }
        json ? print(Json{{"lessons", std::move(lessons)}})
             : print(format_table(rows, 2) + "\nStart with: jvmsim workshop 1\n");
    }

    void export_course(const Course& course, bool json) const {
        const std::map<std::string, std::string> files = files_of(course, has_charts());
        std::vector<std::string> paths;
        // A trainer's own edits must not be lost, so nothing is written unless all of it can be.
        for (const auto& [name, text] : files) {
            const fs::path path = fs::path(folder_) / name;
            std::error_code error;
            fs::create_directories(path.parent_path(), error);
            if (error) throw BadInput(fmt::format("cannot write {}: {}", folder_, error.message()));
            require_writable(paths.emplace_back(path.string()), force_);
        }
        for (const auto& [name, text] : files) write_file((fs::path(folder_) / name).string(), text);
        json ? print(Json{{"files", paths}})
             : print(fmt::format("Wrote {} lessons. Give out {}, and start with {}.\n", course.chapters.size(),
                                 (fs::path(folder_) / "students").string(),
                                 (fs::path(folder_) / "trainer/README.md").string()));
    }

    std::string lesson_;
    std::string folder_;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> workshop_command() { return std::make_unique<WorkshopCommand>(); }

}  // namespace jvmsim::cli
