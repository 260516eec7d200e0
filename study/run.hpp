#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/flags/launch.hpp"
#include "models/metrics.hpp"
#include "study/diagnosis.hpp"
#include "study/scenario_file/scenario_file.hpp"
#include "study/story.hpp"

namespace jvmsim {

/// The least and the most of each metric over runs that differ only by chance.
struct Spread {
    int runs = 0;
    Metrics least;
    Metrics most;
    std::vector<Outcome> outcomes;
};

/// One scenario, run and told.
struct Run {
    std::string name;
    Scenario scenario;
    Launch jvm;
    /// Of the typical run, in which every pause and phase takes its expected time.
    Metrics metrics;
    std::vector<Story::Line> story;
    std::optional<Spread> spread;
    std::vector<Diagnosis::Finding> findings{};
};

Run run_scenario(std::string name, Scenario scenario, std::vector<Observer*> observers);

/// `runs` above 1 adds that many runs in all, with other seeds and with timing noise, for a range.
Run run_scenario(const ScenarioFile& file, const Changes& changes, int runs = 1, std::vector<Observer*> observers = {});

/// MaxMetaspaceSize or MaxPermSize, if there is one.
std::optional<Bytes> metadata_limit(const Launch& jvm);

Spread spread_of(const Scenario& scenario, const Metrics& typical, int runs);

/// Throws BadInput, with the place and the JVM's reason, if the JVM would not start.
void require_start(const ScenarioFile& file, const Changes& changes);

/// What a user should know before trusting a run: flags that have no effect on it, and a JDK that is not modelled.
std::vector<std::string> warnings_about(const JvmSpec& spec, const Launch& jvm);

}  // namespace jvmsim
