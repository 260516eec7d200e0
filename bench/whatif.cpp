// sweep, tune and check, through the command line.

#include "bench/bench.hpp"

namespace jvmsim::bench {
namespace {

/// What a published tuner spends on real runs of one program.
constexpr double real_tuning = 200 * 60;

std::vector<std::string> joined(std::vector<std::string> words, const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

void sweep_rows(Bench& bench) {
    const std::vector<std::string> hour{Bench::source("bench/scenarios/day.json"), "--duration", "1h"};
    // Seeds make points that cost what the single run does.
    const auto sweep = [&](const std::string& points, const std::string& jobs) {
        return joined({"sweep", "--vary", "seed=1.." + points + ":+1", "--jobs", jobs, "--json"}, hour);
    };
    const double one_thread = bench.time_jvmsim(sweep("1000", "1"));
    const double hundred = bench.time_jvmsim(sweep("100", "2"));
    const double two_threads = bench.time_jvmsim(sweep("1000", "2"));
    bench.add({.work = "sweep: 1,000 points of an hour of day.json, on two threads",
               .seconds = two_threads,
               .baseline = "one thread",
               .baseline_seconds = one_thread,
               .least_speed_up = 1.7,
               .memory = bench.memory_of_jvmsim(sweep("1000", "2"))});
    bench.add({.work = "sweep: 100 of those points",
               .seconds = hundred,
               .baseline = "a tenth of the 1,000",
               .baseline_seconds = two_threads / 10,
               .memory = bench.memory_of_jvmsim(sweep("100", "2"))});
    bench.add({.work = "sweep: one of those points",
               .seconds = one_thread / 1000,
               .baseline = "a single run",
               .baseline_seconds = bench.time_jvmsim(joined({"run", "--json"}, hour)),
               .most_multiple = 1});
}

void tune_row(Bench& bench, const std::string& work, const std::vector<std::string>& arguments, double allowed) {
    bench.add({.work = work,
               .seconds = bench.time_jvmsim(joined({"tune"}, arguments)),
               .baseline = "tuning on real runs, as published",
               .baseline_seconds = real_tuning,
               .least_speed_up = real_tuning / allowed});
}

}  // namespace

void whatif_rows(Bench& bench) {
    sweep_rows(bench);
    const std::string goal = "least memory with p99 under 50 ms";
    tune_row(bench, "tune: service, an hour", {"service", "--goal", goal}, 10);
    tune_row(bench, "tune: log4j-production", {"log4j-production"}, 10);
    tune_row(bench, "tune: day.json, 30 days",
             {Bench::source("bench/scenarios/day.json"), "--goal", goal + " and no OutOfMemoryError in 30 days"}, 120);
    bench.add({.work = "check: all the advice, on every JDK",
               .seconds = bench.time_jvmsim({"check", "advice"}),
               .baseline = "one thread",
               .baseline_seconds = bench.time_jvmsim({"check", "advice", "--jobs", "1"})});
}

}  // namespace jvmsim::bench
