#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/exports.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {
namespace {

class RunCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        options.runs(runs_);
        exports_.declare(options);
        return {"run", "What happens, and why?", "aviator-churn -XX:MetaspaceSize=1g"};
    }

    Exit run(bool json) override {
        exports_.check();
        const ScenarioFile file = open_scenario(scenario_);
        read_expectations(file);
        require_start(file, changes_);
        const Run run = run_scenario(file, changes_, runs_.value_or(1), exports_.record());
        warn(warnings_about(run.scenario.jvm, run.jvm));
        if (exports_.wanted())
            exports_.write(report_of(file, {&run, 1}, exports_.series()), {scenario_, &file.json(), text_of_run(run)});
        json ? print(json_of_run(run)) : print(text_of_run(run));
        return Exit::done;
    }

private:
    std::string scenario_;
    Changes changes_;
    std::optional<int> runs_;
    Exports exports_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace jvmsim::cli
