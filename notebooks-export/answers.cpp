#include "notebooks-export/answers.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "notebooks-export/table.hpp"
#include "study/quantities.hpp"

namespace jvmsim {

std::string text_of_answers(const std::vector<Answer>& answers) {
    static constexpr std::array<std::string_view, answer_topics.size()> questions{
        "Why did it collect?", "Why did Metaspace's high-water mark move?", "What keeps loaders alive?",
        "Who holds the lock?"};
    std::string text;
    std::optional<Answer::Topic> topic;
    for (const Answer& answer : answers) {
        if (std::exchange(topic, answer.topic) != answer.topic)
            text += fmt::format("{}{}\n", text.empty() ? "" : "\n", questions[static_cast<std::size_t>(answer.topic)]);
        // The time is as the GC log has it.
        text += fmt::format("\n  {:.3f}s  {}{}\n", seconds(answer.time), answer.headline,
                            answer.events > 1 ? fmt::format(", the last of {}", format_count(answer.events)) : "");
        text += fmt::format("    {}\n", wrap(answer.text, 4));
        for (const std::string& path : answer.paths) text += fmt::format("      {}\n", wrap(path, 10));
    }
    return text;
}

Json json_of_answers(const std::vector<Answer>& answers) {
    Json list = Json::array();
    for (const Answer& answer : answers) {
        list.push_back({{"topic", answer_topics[static_cast<std::size_t>(answer.topic)]},
                        {"time_s", seconds(answer.time)},
                        {"headline", answer.headline},
                        {"text", answer.text},
                        {"events", answer.events},
                        {"paths", answer.paths}});
    }
    return {{"answers", std::move(list)}};
}

}  // namespace jvmsim
