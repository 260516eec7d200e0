#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {

Exit run_command(const Request& request) {
    const ScenarioFile file = ScenarioFile::open(request.scenario);
    read_expectations(file);
    require_start(file, request.changes);
    const Run run = run_scenario(file, request.changes, request.runs.value_or(1));
    warn(warnings_about(run.scenario.jvm, run.jvm));
    request.json ? print(json_of_run(run)) : print(text_of_run(run));
    return Exit::done;
}

}  // namespace jvmsim::cli
