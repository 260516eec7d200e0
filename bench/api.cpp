// What the public API costs: beside the model alone, beside starting the program, and on several threads.

#include <future>
#include <jvmsim/jvmsim.hpp>

#include "apps/native/this_machine.hpp"
#include "bench/bench.hpp"
#include "models/simulate.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::bench {

void api_rows(Bench& bench) {
    const std::string day = Bench::source("bench/scenarios/day.json");
    const Scenario scenario = ScenarioFile::open(day).scenario();
    const Simulation simulation = Simulation::open(day);
    const double alone = Bench::time([&] { (void)simulation.measure(); });
    bench.add({.work = "API: measure day.json",
               .seconds = alone,
               .baseline = "the model alone",
               .baseline_seconds = Bench::time([&] { simulate(scenario); })});

    bench.add({.work = "API: open and run a minute of `service`",
               .seconds = Bench::time([] { (void)Simulation::open("service").run({.duration = 1min}); }),
               .baseline = "the program",
               .baseline_seconds = bench.time_jvmsim({"run", "service", "--duration", "1min", "--json"}),
               .least_speed_up = 1});

    const int threads = available_cpus();
    const auto together = [&] {
        std::vector<std::future<Figures>> runs(static_cast<std::size_t>(threads));
        for (auto& run : runs) run = std::async(std::launch::async, [&] { return simulation.measure(); });
    };
    bench.add({.work = "API: day.json on each of " + std::to_string(threads) + " threads",
               .seconds = Bench::time(together),
               .baseline = "one after the other",
               .baseline_seconds = alone * threads,
               .least_speed_up = 0.8 * threads});
}

}  // namespace jvmsim::bench
