#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "notebooks-export/table.hpp"
#include "study/built_ins.hpp"

namespace jvmsim::cli {
namespace {

class ListCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("WORD", "Only scenarios that mention these", words_, false);
        return {"list", "What is built in?", "Metaspace"};
    }

    Exit run(bool json) override {
        Json entries = Json::array();
        std::vector<Row> rows;
        for (const BuiltIn& built_in : built_ins()) {
            const auto mentions = [&](const std::string& word) {
                return boost::icontains(built_in.text, word) || boost::icontains(built_in.name, word) ||
                       built_in.folder == word;
            };
            if (!std::ranges::all_of(words_, mentions)) continue;
            const ScenarioFile file{std::string(built_in.name), std::string(built_in.text)};
            entries.push_back({{"name", file.name()},
                               {"folder", built_in.folder},
                               {"title", file.title()},
                               {"description", file.description()},
                               {"variants", file.variants()}});
            rows.push_back({std::string(built_in.folder), file.name(), file.title()});
        }
        if (json) {
            print(Json{{"scenarios", entries}});
        } else {
            print(rows.empty() ? fmt::format("No built-in scenario mentions {}.\n", fmt::join(words_, " and "))
                               : format_table(rows, 3));
        }
        return Exit::done;
    }

private:
    std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace jvmsim::cli
