#include "study/compare.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {

Exit compare_command(const Request& request) {
    const ScenarioFile file = ScenarioFile::open(request.scenario);
    read_expectations(file);
    const std::vector<Run> runs = compare(file, request.changes, request.runs);
    std::vector<std::string> warnings;
    for (const Run& run : runs)
        std::ranges::move(warnings_about(run.scenario.jvm, run.jvm), std::back_inserter(warnings));
    if (runs.size() == 1) warnings.emplace_back("the scenario has no variants; add flags to compare before and after");
    warn(warnings);
    request.json ? print(json_of_comparison(runs)) : print(text_of_comparison(runs));
    return Exit::done;
}

}  // namespace jvmsim::cli
