#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/moment.hpp"
#include "models/spelling.hpp"
#include "notebooks-export/answers.hpp"

namespace jvmsim::cli {
namespace {

class ExplainCommand final : public Command {
public:
    About declare(Options& options) override {
        moment_.declare(options, "Ask about this time, such as one from the GC log");
        options.arguments("TOPIC", "collections, mark, loaders or locks (all four)", topics_, false);
        options.flag("--all", "Every collection and move of the mark, not the last of each kind",
                     question_.every_event);
        return {"explain", "Why that collection, that mark, that loader, that lock?",
                "high-water-mark mark --at 50min"};
    }

    Exit run(bool json) override {
        for (const std::string& word : topics_) {
            const auto* const topic = std::ranges::find(answer_topics, word);
            if (topic == answer_topics.end())
                throw BadInput(fmt::format("there is no topic \"{}\"; {}", word,
                                           spelling_hint(word, {answer_topics.begin(), answer_topics.end()})));
            question_.topics.push_back(static_cast<Answer::Topic>(topic - answer_topics.begin()));
        }
        question_.at = moment_.at;
        const std::vector<Answer> answers = explain_run(moment_.scenario(), question_);
        json ? print(json_of_answers(answers)) : print(text_of_answers(answers));
        return Exit::done;
    }

private:
    Moment moment_;
    std::vector<std::string> topics_;
    Question question_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace jvmsim::cli
