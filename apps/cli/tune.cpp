#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/exports.hpp"
#include "apps/cli/inputs.hpp"
#include "apps/native/parallel.hpp"
#include "apps/native/this_machine.hpp"
#include "notebooks-export/report/tuning_report.hpp"
#include "notebooks-export/tuning.hpp"
#include "study/claims.hpp"
#include "study/quantities.hpp"
#include "study/run.hpp"

namespace jvmsim::cli {
namespace {

class TuneCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        const auto add_to_goal = [this](const std::string& text) { options_.goal.add(text); };
        options.option("--goal", "TEXT", "\"least FIGURE\" or \"most FIGURE\", perhaps with limits after \"with\"",
                       add_to_goal);
        options.option("--limit", "CLAIM", "A limit, written as in `expect`", add_to_goal);
        options.option("--vary", "NAME[=VALUES]", "Search only these, written as for `sweep`",
                       [this](const std::string& text) { options_.vary.push_back(text); });
        options.option("--keep", "NAME", "Leave this flag, or the collector, as it is",
                       [this](const std::string& name) { options_.keep.push_back(name); });
        options.option("--margin", "PERCENT", "The answer must meet the limits under so much more load (5%)",
                       [this](const std::string& text) {
                           options_.margin = parse_number(text);
                           if ((options_.margin > 0 && !text.ends_with('%')) || options_.margin > 3)
                               throw BadInput("write a percentage from 0% to 300%");
                       });
        options.number("--max-runs", "About how many runs the search may take (400)", most_runs_, 40, 100'000);
        options.number("-j,--jobs", "How many runs at once (one for each CPU)", jobs_, 1, 1024);
        exports_.declare(options);
        return {"tune", "Which flags meet my goal?", "service --goal \"least memory with p99 under 50 ms\""};
    }

    Exit run(bool json) override {
        exports_.check();
        const ScenarioFile file = open_scenario(scenario_);
        read_expectations(file);
        options_.most_runs = most_runs_;
        options_.for_each = on_threads(jobs_.value_or(available_cpus()));
        options_.progress = show_progress;
        const TuneResult result = tune(file, changes_, options_);
        show_progress("");
        warn(warnings_about(result.scenario_before.jvm, launch(result.scenario_before.jvm)));
        if (exports_.wanted()) {
            const std::vector<Run> runs = runs_of(result, [&](std::size_t count) { return exports_.record(count); });
            exports_.write(report_of(file, result, runs, exports_.series()),
                           {scenario_, &file.json(), text_of_tuning(result)});
        }
        json ? print(json_of_tuning(result)) : print(text_of_tuning(result));
        return result.met() ? Exit::done : Exit::failed;
    }

private:
    std::string scenario_;
    Changes changes_;
    TuneOptions options_;
    std::optional<int> most_runs_;
    std::optional<int> jobs_;
    Exports exports_;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<TuneCommand>(); }

}  // namespace jvmsim::cli
