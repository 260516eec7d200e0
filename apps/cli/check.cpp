#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/junit.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {

Exit check_command(const Request& request) {
    // Everything is read before anything runs, so that a typo in the last file costs no waiting.
    std::vector<ScenarioFile> files;
    for (const std::string& path : request.words) {
        const std::size_t before = files.size();
        for (ScenarioFile& file : scenarios_at(path)) {
            if (!read_expectations(file).empty()) files.push_back(std::move(file));
        }
        if (files.size() == before) throw BadInput(fmt::format("{}: there is no \"expect\" to check here", path));
    }
    std::vector<CheckedFile> results;
    bool all_hold = true;
    for (const ScenarioFile& file : files) {
        CheckedFile& result = results.emplace_back(check(file, request.changes));
        for (std::string& warning : result.warnings) warning.insert(0, file.name() + ": ");
        warn(result.warnings);
        all_hold = all_hold && std::ranges::all_of(result.claims, &CheckedClaim::holds);
    }
    if (!request.junit.empty()) write_file(request.junit, junit_of(results), IfExists::replace);
    request.json ? print(json_of_checks(results)) : print(text_of_checks(results));
    return all_hold ? Exit::done : Exit::failed;
}

}  // namespace jvmsim::cli
