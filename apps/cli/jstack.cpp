#include "notebooks-export/jdk_tools/jstack.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/moment.hpp"
#include "models/simulate.hpp"
#include "study/explain/answers.hpp"

namespace jvmsim::cli {
namespace {

class JstackCommand final : public Command {
public:
    About declare(Options& options) override {
        moment_.declare(options, "When (at the longest queue for a lock, or else halfway)");
        return {"jstack", "What would a thread dump show?", "log4j-load-test --at 30s"};
    }

    Exit run(bool json) override {
        const Scenario scenario = moment_.scenario();
        std::optional<Duration> time = moment_.at ? moment_.at : time_of_longest_queue(scenario);
        if (!time) time = from_seconds(simulate(scenario)["elapsed_s"].value_or(0) / 2);
        const Snapshot snapshot = moment_.snapshot(scenario, *time);
        json ? print(json_of_threads(scenario, snapshot)) : print(thread_dump(scenario, snapshot));
        return Exit::done;
    }

private:
    Moment moment_;
};

}  // namespace

std::unique_ptr<Command> jstack_command() { return std::make_unique<JstackCommand>(); }

}  // namespace jvmsim::cli
