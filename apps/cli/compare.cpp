#include "study/compare.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/exports.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {
namespace {

class CompareCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        options.runs(runs_);
        exports_.declare(options);
        return {"compare", "How do the variants differ? With flags: before and after.",
                "log4j-production -Dsun.reflect.inflationThreshold=2147483647"};
    }

    Exit run(bool json) override {
        exports_.check();
        const ScenarioFile file = open_scenario(scenario_);
        read_expectations(file);
        const std::vector<Run> runs =
            compare(file, changes_, runs_, [&](std::size_t count) { return exports_.record(count); });
        std::vector<std::string> warnings;
        for (const Run& run : runs)
            std::ranges::move(warnings_about(run.scenario.jvm, run.jvm), std::back_inserter(warnings));
        if (runs.size() == 1)
            warnings.emplace_back("the scenario has no variants; add flags to compare before and after");
        warn(warnings);
        if (exports_.wanted())
            exports_.write(report_of(file, runs, exports_.series()),
                           {scenario_, &file.json(), text_of_comparison(runs)});
        json ? print(json_of_comparison(runs)) : print(text_of_comparison(runs));
        return Exit::done;
    }

private:
    std::string scenario_;
    Changes changes_;
    std::optional<int> runs_;
    Exports exports_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace jvmsim::cli
