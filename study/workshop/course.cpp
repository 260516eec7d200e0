#include "study/workshop/course.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "study/built_ins.hpp"

namespace jvmsim {
namespace {

constexpr auto texts = std::to_array<BuiltIn>({
#include "embedded/workshop.inc"
});

std::string_view text_of(std::string_view folder, std::string_view name) {
    const auto* const found =
        std::ranges::find_if(texts, [&](const BuiltIn& text) { return text.folder == folder && text.name == name; });
    return found == texts.end() ? "" : found->text;
}

Attempt attempt_in(const std::string& line) {
    const std::size_t begin = line.find('`') + 1;
    const std::size_t end = line.find("`: ", begin);
    Attempt attempt{line.starts_with("- Fix"), line.substr(begin, end - begin), line.substr(end + 3), {}};
    std::istringstream words(attempt.words);
    for (std::string word; words >> word;) {
        if (word == "--set" && words >> word) {
            attempt.changes.set.emplace_back(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        } else {
            attempt.changes.flags.push_back(word);
        }
    }
    return attempt;
}

}  // namespace

Course built_in_course() {
    Course course{text_of("workshop", "README"), text_of("trainer", "README"), {}};
    for (const BuiltIn& file : built_ins()) {
        if (file.folder != "workshop") continue;
        const std::string_view notes = text_of("trainer", file.name);
        const std::size_t end = std::min(notes.find("\n- Fix `"), notes.size());
        Chapter chapter{Lesson({std::string(file.name), std::string(file.text)}),
                        file.text,
                        text_of("workshop", file.name),
                        notes.substr(0, end),
                        {}};
        std::istringstream lines{std::string(notes.substr(end))};
        for (std::string line; std::getline(lines, line);) {
            if (!line.empty()) chapter.attempts.push_back(attempt_in(line));
        }
        course.chapters.push_back(std::move(chapter));
    }
    return course;
}

}  // namespace jvmsim
