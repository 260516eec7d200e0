#include "apps/cli/moment.hpp"

#include <fmt/format.h>

#include "apps/cli/inputs.hpp"
#include "apps/cli/output.hpp"
#include "study/quantities.hpp"
#include "study/run.hpp"

namespace jvmsim::cli {

void Moment::declare(Options& options, const std::string& at_help) {
    options.scenario(scenario_, changes_);
    if (!at_help.empty())
        options.option("--at", "TIME", at_help, [this](const std::string& text) { at = parse_time(text); });
}

Scenario Moment::scenario() const {
    const ScenarioFile file = open_scenario(scenario_);
    require_start(file, changes_);
    Scenario scenario = file.scenario(changes_);
    if (scenario.jvm.cannot_tell) throw BadInput(scenario.jvm.caveats.front());
    if (at > scenario.duration) {
        throw BadInput(fmt::format("--at: the run ends at {}, before {}; add --duration to make it longer",
                                   format_time(scenario.duration), format_time(*at)));
    }
    warn(warnings_about(scenario.jvm, launch(scenario.jvm)));
    if (!scenario.untold_metrics.empty())
        warn(
            {"this is a simulated run of a fitted workload, so its times, threads and loaders are not the real JVM's"});
    return scenario;
}

Snapshot Moment::snapshot(const Scenario& scenario, Duration otherwise) const {
    Snapshot snapshot = run_to(scenario, at.value_or(otherwise));
    if (snapshot.time < at || snapshot.threads.empty()) {
        warn({fmt::format("the run ends at {} ({}), so this is its last moment", format_time(snapshot.time),
                          error_message(snapshot.outcome))});
    }
    return snapshot;
}

}  // namespace jvmsim::cli
