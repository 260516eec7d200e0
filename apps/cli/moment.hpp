#pragma once

#include <optional>
#include <string>

#include "apps/cli/options.hpp"
#include "models/snapshot.hpp"

namespace jvmsim::cli {

/// What the commands that look inside a run share: SCENARIO with its changes, and --at.
class Moment {
public:
    /// Without `at_help`, there is no --at.
    void declare(Options& options, const std::string& at_help = "");

    /// Warns as `run` does. Throws BadInput if the JVM would not start, the evidence cannot tell what the changes do,
    /// or --at is after the scenario's end.
    [[nodiscard]] Scenario scenario() const;
    /// Runs to --at, or else to `otherwise`. Warns if the run has ended by --at.
    [[nodiscard]] Snapshot snapshot(const Scenario& scenario, Duration otherwise = never) const;

    std::optional<Duration> at;

private:
    std::string scenario_;
    Changes changes_;
};

}  // namespace jvmsim::cli
