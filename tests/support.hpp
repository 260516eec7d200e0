#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "models/simulate.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::testing {

/// A scenario on two CPUs. `body` is the rest of its keys.
inline Scenario scenario(const std::string& jdk, const std::string& flags, const std::string& body, int cpus = 2) {
    const std::string text = fmt::format(
        R"({{"jvm": {{"jdk": "{}", "flags": "{}", "cpus": {}, "memory": "24g"}}, {}}})", jdk, flags, cpus, body);
    return ScenarioFile("test", text).scenario();
}

inline Scenario exactly(Scenario scenario) {
    scenario.exact = true;
    return scenario;
}

inline double figure(const Metrics& metrics, Metric metric) { return metrics[metric].value_or(-1); }

inline doctest::Approx near(double value, double share) { return doctest::Approx(value).epsilon(share).scale(0); }

/// Keeps every event of one type.
template <class Wanted>
struct Recorder final : Observer {
    std::vector<Wanted> events;
    std::vector<Span> spans;

    void on(Span when, const Event& event) override {
        if (const auto* wanted = std::get_if<Wanted>(&event)) {
            events.push_back(*wanted);
            spans.push_back(when);
        }
    }
};

template <class Wanted>
std::vector<Wanted> events_of(const Scenario& scenario) {
    Recorder<Wanted> recorder;
    simulate(scenario, {&recorder});
    return recorder.events;
}

/// The causes of the pauses of one kind, in order, separated by commas.
inline std::string causes_of(const Scenario& scenario, Pause::Kind kind) {
    std::vector<std::string_view> causes;
    for (const Pause& pause : events_of<Pause>(scenario)) {
        if (pause.kind == kind) causes.push_back(pause.cause);
    }
    return fmt::format("{}", fmt::join(causes, ", "));
}

/// The message of the BadInput that `action` throws.
template <class Action>
std::string complaint(Action action) {
    try {
        action();
    } catch (const BadInput& error) {
        return error.what();
    }
    return "no complaint";
}

}  // namespace jvmsim::testing
