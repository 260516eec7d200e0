#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/moment.hpp"
#include "notebooks-export/jdk_tools/loader_stats.hpp"

namespace jvmsim::cli {
namespace {

class LoadersCommand final : public Command {
public:
    About declare(Options& options) override {
        moment_.declare(options, "When (at the end)");
        options.flag("--jcmd", "A line for each loader, as `jcmd PID VM.classloader_stats` prints", jcmd_);
        return {"loaders", "Which class loaders take the memory?", "reflection-loaders --at 1h"};
    }

    Exit run(bool json) override {
        const Scenario scenario = moment_.scenario();
        const Snapshot snapshot = moment_.snapshot(scenario);
        if (jcmd_ && !json) {
            write_classloader_stats(scenario, snapshot, [](const std::string& text) { print(text); });
        } else {
            json ? print(json_of_loaders(scenario, snapshot)) : print(text_of_loaders(scenario, snapshot));
        }
        return Exit::done;
    }

private:
    Moment moment_;
    bool jcmd_ = false;
};

}  // namespace

std::unique_ptr<Command> loaders_command() { return std::make_unique<LoadersCommand>(); }

}  // namespace jvmsim::cli
