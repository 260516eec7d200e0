#include "jvmsim/jvmsim.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/simulate.hpp"
#include "models/spelling.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/built_ins.hpp"
#include "study/final_flags.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim::inline v1 {
namespace {

/// Callers know only the public exception.
template <class Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const std::runtime_error& error) {
        throw Error(error.what());
    }
}

Changes changes_of(const Options& options) {
    Changes changes{.flags = split_flags(options.flags),
                    .set = {options.set.begin(), options.set.end()},
                    .cpus = options.cpus,
                    .memory = options.memory_bytes,
                    .duration = options.duration,
                    .seed = options.seed,
                    .exact = options.exact,
                    .time_limit = options.time_limit};
    if (!options.variant.empty()) changes.variant = options.variant;
    if (!options.jdk.empty()) changes.jdk = parse_jdk(options.jdk);
    check_limits(changes);
    return changes;
}

Figures figures_of(const Metrics& metrics) {
    Figures figures{std::string(name_of(metrics.outcome)), {}};
    for (std::size_t row = 0; row < metric_table.size(); ++row)
        figures.metrics.emplace(metric_table[row].name, metrics.values[row]);
    return figures;
}

}  // namespace

double Figures::operator[](std::string_view metric) const {
    const auto found = metrics.find(metric);
    if (found == metrics.end())
        throw Error(fmt::format("unknown metric \"{}\"; {}", metric, spelling_hint(metric, names_in(metric_table))));
    if (!found->second) throw Error(fmt::format("{} has no value in this run, whose outcome is {}", metric, outcome));
    return *found->second;
}

Simulation::Simulation(std::shared_ptr<const ScenarioFile> file) : file_(std::move(file)) { read_expectations(*file_); }

Simulation Simulation::open(const std::string& name) {
    return guarded([&] { return Simulation(std::make_shared<ScenarioFile>(ScenarioFile::open(name))); });
}

Simulation Simulation::parse(std::string json, std::string name) {
    return guarded([&] { return Simulation(std::make_shared<ScenarioFile>(std::move(name), std::move(json))); });
}

const std::string& Simulation::title() const { return file_->title(); }

const std::vector<std::string>& Simulation::variants() const { return file_->variants(); }

Result Simulation::run(const Options& options) const {
    const Run run = guarded([&] { return run_scenario(*file_, changes_of(options)); });
    std::vector<Result::Line> story;
    story.reserve(run.story.size());
    for (const Story::Line& line : run.story) story.push_back({seconds(line.time), line.text});
    return {figures_of(run.metrics),
            run.name,
            run.jvm.refusal.value_or(""),
            std::move(story),
            warnings_about(run.scenario.jvm, run.jvm),
            text_of_run(run),
            dump(json_of_run(run))};
}

Figures Simulation::measure(const Options& options) const {
    return figures_of(guarded([&] { return simulate(file_->scenario(changes_of(options))); }));
}

std::vector<Check> Simulation::check(const Options& options) const {
    const CheckedFile checked = guarded([&] { return jvmsim::check(*file_, changes_of(options)); });
    if (checked.claims.empty()) throw Error(fmt::format("{}: there is no \"expect\" to check here", file_->name()));
    std::vector<Check> checks;
    checks.reserve(checked.claims.size());
    for (const CheckedClaim& claim : checked.claims) checks.push_back({claim.name(), claim.holds, claim.detail});
    return checks;
}

JvmStart start_jvm(const std::string& jdk, const std::string& flags, int cpus, std::int64_t memory_bytes) {
    const JvmSpec spec = guarded([&] {
        const Changes given = changes_of({.flags = flags, .cpus = cpus, .memory_bytes = memory_bytes});
        return JvmSpec{parse_jdk(jdk), {given.flags}, cpus, memory_bytes};
    });
    const Launch jvm = launch(spec);
    JvmStart start{jvm.refusal.value_or(""),
                   jvm.refusal ? "" : std::string(names_of(jvm.collector).name),
                   {},
                   warnings_about(spec, jvm)};
    for (const FinalFlag& flag : final_flags(jvm)) start.values.emplace(flag.name, flag.value);
    return start;
}

std::vector<std::string> built_in_scenarios() { return names_in(built_ins()); }

std::string_view version() { return JVMSIM_VERSION; }

}  // namespace jvmsim::inline v1
