#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/exports.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/gclog/writer/writer.hpp"

namespace jvmsim::cli {
namespace {

/// A real JVM's log may be the only record of an incident, and is likely to have the same name.
void check_log_target(const std::string& path) {
    if (path.empty()) return;
    require_writable(path, true);
    if (std::filesystem::is_directory(path)) throw BadInput(fmt::format("--gc-log: {} is a folder", path));
    if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return;
    std::string start(1000, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (!gclog::is_simulated(start))
        throw BadInput(
            fmt::format("--gc-log: {} exists and is not a log that jvmsim wrote, so it is not replaced", path));
}

class RunCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        options.runs(runs_);
        exports_.declare(options);
        options.text("--gc-log", "FILE", "Also write the GC log, in this JDK's own format", gc_log_);
        return {"run", "What happens, and why?", "aviator-churn -XX:MetaspaceSize=1g"};
    }

    Exit run(bool json) override {
        exports_.check();
        check_log_target(gc_log_);
        const ScenarioFile file = open_scenario(scenario_);
        read_expectations(file);
        require_start(file, changes_);
        const Run run = run_and_log(file);
        warn(warnings_about(run.scenario.jvm, run.jvm));
        if (exports_.wanted())
            exports_.write(report_of(file, {&run, 1}, exports_.series()), {scenario_, &file.json(), text_of_run(run)});
        json ? print(json_of_run(run)) : print(text_of_run(run));
        return Exit::done;
    }

private:
    Run run_and_log(const ScenarioFile& file) {
        std::vector<Observer*> observers = exports_.record();
        if (gc_log_.empty()) return run_scenario(file, changes_, runs_.value_or(1), observers);
        const Scenario scenario = file.scenario(changes_);
        if (scenario.jvm.cannot_tell) throw BadInput("--gc-log: " + scenario.jvm.caveats.front());
        Run run{};
        write_file(gc_log_, [&](std::ostream& out) {
            const std::unique_ptr<Observer> log = gclog::log_writer(scenario, out);
            observers.push_back(log.get());
            run = run_scenario(file, changes_, runs_.value_or(1), observers);
        });
        return run;
    }

    std::string scenario_;
    Changes changes_;
    std::optional<int> runs_;
    Exports exports_;
    std::string gc_log_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace jvmsim::cli
