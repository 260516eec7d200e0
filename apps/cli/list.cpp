#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "notebooks-export/table.hpp"
#include "study/built_ins.hpp"

namespace jvmsim::cli {

Exit list_command(const Request& request) {
    Json entries = Json::array();
    std::vector<Row> rows;
    for (const BuiltIn& built_in : built_ins()) {
        const auto mentions = [&](const std::string& word) {
            return boost::icontains(built_in.text, word) || boost::icontains(built_in.name, word) ||
                   built_in.folder == word;
        };
        if (!std::ranges::all_of(request.words, mentions)) continue;
        const ScenarioFile file{std::string(built_in.name), std::string(built_in.text)};
        entries.push_back({{"name", file.name()},
                           {"folder", built_in.folder},
                           {"title", file.title()},
                           {"description", file.description()},
                           {"variants", file.variants()}});
        rows.push_back({std::string(built_in.folder), file.name(), file.title()});
    }
    if (request.json) {
        print(Json{{"scenarios", entries}});
    } else {
        print(rows.empty() ? fmt::format("No built-in scenario mentions {}.\n", fmt::join(request.words, " and "))
                           : format_table(rows, 3));
    }
    return Exit::done;
}

}  // namespace jvmsim::cli
