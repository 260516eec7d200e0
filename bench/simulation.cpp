// The default driver against the time that a real JVM needs.

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/bench.hpp"
#include "models/flags/launch.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::bench {
namespace {

constexpr double day = 86'400;

void add_against_real_time(Bench& bench, const std::string& work, std::vector<std::string> arguments, double simulated,
                           double target) {
    arguments.insert(arguments.begin(), "run");
    bench.add({.work = work,
               .seconds = bench.time_jvmsim(arguments),
               .baseline = "real time",
               .baseline_seconds = simulated,
               .least_speed_up = target,
               .memory = bench.memory_of_jvmsim(arguments)});
}

/// One row for each collector: its slowest JDK.
void every_collector(Bench& bench, const std::string& file) {
    const ScenarioFile scenario = ScenarioFile::open(file);
    for (const CollectorName& collector : collector_names) {
        const std::vector<std::string> flags{"-XX:+UnlockExperimentalVMOptions", fmt::format("-XX:+{}", collector.flag),
                                             "-XX:MaxPermSize=512m"};
        std::pair<double, std::vector<std::string>> slowest;
        for (const JdkProfile& jdk : jdk_profiles()) {
            if (&profile_for({jdk.since.feature}) != &jdk) continue;
            std::vector<std::string> arguments(flags.begin(),
                                               flags.end() - (jdk.metadata == JdkProfile::Metadata::permgen ? 0 : 1));
            if (launch(scenario.scenario({.jdk = JdkVersion{jdk.since.feature}, .flags = arguments}).jvm).refusal)
                continue;
            arguments.insert(arguments.end(), {file, "--jdk", std::to_string(jdk.since.feature)});
            std::vector<std::string> call = arguments;
            call.insert(call.begin(), "run");
            slowest = std::max(slowest, {bench.time_jvmsim(call), arguments});
        }
        add_against_real_time(
            bench, fmt::format("day.json, {}, on its slowest JDK ({})", collector.title, slowest.second.back()),
            slowest.second, day, 100'000);
    }
}

void measured_cases(Bench& bench, const std::string& name) {
    std::ifstream lines(Bench::source("measurements/" + name));
    double simulated = 0;
    double measured = 0;
    int cases = 0;
    for (std::string line; std::getline(lines, line); ++cases) {
        const Json row = Json::parse(line);
        bench.folder.write("case.json", row["scenario"].dump());
        simulated += bench.time_jvmsim({"run", "case.json", "--json"});
        measured += row["runs"][0]["elapsed_s"].get<double>();
    }
    bench.add({.work = fmt::format("The {} cases of {}, a process each", cases, name),
               .seconds = simulated,
               .baseline = "the real JVMs, as recorded",
               .baseline_seconds = measured,
               .least_speed_up = 200});
}

}  // namespace

void simulation_rows(Bench& bench) {
    const std::string file = Bench::source("bench/scenarios/day.json");
    every_collector(bench, file);
    const double one_day = bench.time_jvmsim({"run", file});
    const auto add_against_day = [&](const std::string& work, const std::vector<std::string>& call, double target) {
        bench.add({.work = work,
                   .seconds = bench.time_jvmsim(call),
                   .baseline = "one day",
                   .baseline_seconds = one_day,
                   .most_multiple = target,
                   .memory = bench.memory_of_jvmsim(call)});
    };
    add_against_real_time(bench, "day.json as it is", {file}, day, 100'000);
    add_against_day("day.json for ten days", {"run", file, "--duration", "10d"}, 11);
    add_against_day("day.json at ten times the rate, with a tenth of the work each",
                    {"run", Bench::source("bench/scenarios/day-fine.json")}, 1.5);
    add_against_real_time(bench, "storm.json", {Bench::source("bench/scenarios/storm.json")}, 3600, 20'000);
    add_against_real_time(bench, "month.json", {Bench::source("bench/scenarios/month.json")}, 30 * day, 1'000'000);
    measured_cases(bench, "reference.jsonl");
    measured_cases(bench, "held-out.jsonl");
}

}  // namespace jvmsim::bench
