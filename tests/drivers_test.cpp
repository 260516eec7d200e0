// Does leaping give what the exact driver gives?

#include <algorithm>

#include "models/meter.hpp"
#include "tests/random_scenario.hpp"

namespace jvmsim::testing {
namespace {

/// Counts must be within 2% or one, and times within 10%, of what the exact driver gives under one of five seeds.
std::string disagreements(const Scenario& leaping) {
    const Metrics leapt = simulate(leaping);
    std::vector<Metrics> exact;
    std::string found = "not run";
    for (Scenario rerun = exactly(leaping); !found.empty() && rerun.seed <= 5; ++rerun.seed) {
        exact.push_back(simulate(rerun));
        found.clear();
        const auto compare = [&](Metric metric, double share, double slack) {
            const auto [least, most] =
                std::ranges::minmax(exact, {}, [&](const Metrics& run) { return figure(run, metric); });
            const double value = figure(leapt, metric);
            const double low = figure(least, metric);
            const double high = figure(most, metric);
            if (value >= low - std::max(low * share, slack) && value <= high + std::max(high * share, slack)) return;
            found +=
                fmt::format("{} {:.5g}, exact {:.5g} to {:.5g}; ", metric_table[metric.row].name, value, low, high);
        };
        for (const Metric metric :
             std::array<Metric, 9>{"iterations", "young_gcs", "full_gcs", "concurrent_cycles", "metadata_gcs",
                                   "classes_loaded", "accessors_generated", "reflective_calls", "loader_misses"}) {
            compare(metric, 0.02, 1);
        }
        compare("latency_mean_s", 0.1, 0);
        compare("latency_p99_s", 0.1, 0);
    }
    return found;
}

Scenario bench_scenario(const std::string& name, Duration duration, const std::string& flag = "-Xmx8g") {
    return ScenarioFile::open(JVMSIM_ROOT "/bench/scenarios/" + name).scenario({.flags = {flag}, .duration = duration});
}

}  // namespace

TEST_CASE("a steady load, under each collector") {
    for (const std::string collector :
         {"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC"}) {
        CAPTURE(std::string(collector));
        CHECK(disagreements(bench_scenario("day.json", 2min, collector)) == "");
    }
}

TEST_CASE("a lock storm") {
    const Scenario storm = bench_scenario("storm.json", 30s);
    CHECK(disagreements(storm) == "");
    const Metrics leapt = simulate(storm);
    const Metrics exact = simulate(exactly(storm));
    CHECK(figure(leapt, "loader_blocked_s") == near(figure(exact, "loader_blocked_s"), 0.05));
    CHECK(figure(leapt, "threads_blocked_peak") == near(figure(exact, "threads_blocked_peak"), 0.02));
}

TEST_CASE("overload that builds a backlog, and then drains") {
    CHECK(disagreements(scenario("8", "-Xms512m -Xmx512m", R"("duration": "2min", "activities": {"a": {
        "threads": 100, "arrivals": "poisson",
        "rate": [{"at": "0s", "rate": "400/s"}, {"at": "30s", "rate": "1600/s"}, {"at": "50s", "rate": "400/s"}],
        "steps": [{"allocate": "64k"}, {"compute": "2ms", "distribution": "exponential"}]}})")) == "");
}

TEST_CASE("two activities at once") {
    CHECK(disagreements(scenario("8", "-Xms512m -Xmx512m", R"("duration": "1min", "activities": {
        "web": {"threads": 50, "rate": "800/s", "arrivals": "poisson",
                "steps": [{"allocate": "100k"}, {"compute": "1ms", "distribution": "exponential"}, {"sleep": "5ms"}]},
        "import": {"threads": 2, "start": "20s", "count": 4000, "steps": [{"allocate": "1m", "keep": 20}, {"compute": "5ms"}]}})")) ==
          "");
}

TEST_CASE("an iteration that outlasts the run still does its work") {
    const Scenario endless = scenario("17", "-XX:MaxMetaspaceSize=1g", R"("duration": "1min",
        "classes": {"c": {"size": "1m"}}, "activities": {"a": {"steps": [{"define": "c", "count": 1000000}]}})");
    CHECK(simulate(endless).outcome == Outcome::oom_metaspace);
}

TEST_CASE("random services, with bursts and overload") {
    const std::uint64_t tried = seeds(16);
    for (std::uint64_t seed = 1; seed <= tried; ++seed) {
        const std::string text = RandomScenario(seed).service();
        CAPTURE(seed);
        CAPTURE(text);
        CHECK(disagreements(ScenarioFile("random", text).scenario()) == "");
    }
}

TEST_CASE("a run is a value: observers never change it, and windows add up to it") {
    const Scenario day = bench_scenario("day.json", 1h);
    Meter early({0ns, 20min + 7ms});
    Meter late({20min + 7ms, never});
    const Metrics alone = simulate(day);
    CHECK(simulate(day, {&early, &late}).values == alone.values);
    for (const Metric metric :
         std::array<Metric, 5>{"iterations", "young_gcs", "pause_total_s", "classes_loaded", "cpu_s"}) {
        CHECK(figure(early.metrics(), metric) + figure(late.metrics(), metric) == near(figure(alone, metric), 1e-4));
    }
}

}  // namespace jvmsim::testing
