#include "study/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/simulate.hpp"

namespace jvmsim {
namespace {

/// Chosen so that the ranges of pause time are about as wide as those of the reference cases' repeats.
constexpr double timing_noise = 0.3;

}  // namespace

Spread spread_of(const Scenario& scenario, const Metrics& typical, int runs) {
    Spread spread{runs, typical, typical, {typical.outcome}};
    Scenario varied = scenario;
    varied.noise = timing_noise;
    for (int run = 1; run < runs; ++run) {
        ++varied.seed;
        const Metrics metrics = simulate(varied);
        if (std::ranges::count(spread.outcomes, metrics.outcome) == 0) spread.outcomes.push_back(metrics.outcome);
        for (std::size_t row = 0; row < metric_table.size(); ++row) {
            const std::optional<double> value = metrics.values[row];
            if (!value) continue;
            spread.least.values[row] = std::min(spread.least.values[row].value_or(*value), *value);
            spread.most.values[row] = std::max(spread.most.values[row].value_or(*value), *value);
        }
    }
    return spread;
}

std::optional<Bytes> metadata_limit(const Launch& jvm) {
    const bool permgen = jvm.jdk->metadata == JdkProfile::Metadata::permgen;
    const Bytes limit = jvm.flags.integer(permgen ? Flag("MaxPermSize") : Flag("MaxMetaspaceSize"));
    return limit < unlimited / 2 ? std::optional(limit) : std::nullopt;
}

Run run_scenario(std::string name, Scenario scenario, std::vector<Observer*> observers) {
    Story story;
    Diagnosis diagnosis;
    observers.insert(observers.end(), {&story, &diagnosis});
    const Metrics metrics = simulate(scenario, std::move(observers));
    Run run{std::move(name), {}, launch(scenario.jvm), metrics, story.lines(), std::nullopt};
    if (!run.jvm.refusal)
        run.findings = diagnosis.findings(run.jvm.flags.integer("MaxHeapSize"), metadata_limit(run.jvm));
    run.scenario = std::move(scenario);
    return run;
}

Run run_scenario(const ScenarioFile& file, const Changes& changes, int runs, std::vector<Observer*> observers) {
    Run run = run_scenario(changes.variant, file.scenario(changes), std::move(observers));
    if (runs > 1) run.spread = spread_of(run.scenario, run.metrics, runs);
    return run;
}

void require_start(const ScenarioFile& file, const Changes& changes) {
    const JvmSpec spec = file.scenario(changes).jvm;
    const Launch jvm = launch(spec);
    if (!jvm.refusal) return;
    const auto fatal = std::ranges::find(jvm.verdicts, FlagVerdict::Kind::fatal, &FlagVerdict::kind);
    const std::size_t last_level = jvm.verdicts.empty() ? 0 : jvm.verdicts.back().level;
    throw BadInput(fmt::format("{}: JDK {} would not start: {}",
                               file.place_of_flags(fatal != jvm.verdicts.end() ? fatal->level : last_level, changes),
                               to_string(spec.jdk), *jvm.refusal));
}

std::vector<std::string> warnings_about(const JvmSpec& spec, const Launch& jvm) {
    std::vector<std::string> warnings = spec.caveats;
    if (spec.jdk.feature != jvm.jdk->since.feature) {
        warnings.push_back(fmt::format("JDK {} is not modelled; it runs on the rules and flags of JDK {}",
                                       to_string(spec.jdk), jvm.jdk->since.feature));
    }
    for (const FlagVerdict& flag : jvm.verdicts) {
        if (flag.kind == FlagVerdict::Kind::not_modelled) {
            warnings.push_back(fmt::format("{} is valid but not modelled{}{}", flag.text,
                                           flag.reason.empty() ? "" : "; ", flag.reason));
        } else if (flag.kind == FlagVerdict::Kind::ignored) {
            warnings.push_back(fmt::format("{} has no effect: {}", flag.text, flag.reason));
        } else if (flag.kind == FlagVerdict::Kind::modelled && !flag.reason.empty()) {
            warnings.push_back(fmt::format("{}: {}", flag.text, flag.reason));
        }
    }
    return warnings;
}

}  // namespace jvmsim
