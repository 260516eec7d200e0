// The exact driver against the least work that could answer the same question.

#include <cmath>

#include "bench/bench.hpp"
#include "sim/random.hpp"
#include "study/bad_input.hpp"

namespace jvmsim::bench {
namespace {

/// The mean time in the M/M/1 queue of queue.json, by Lindley's recurrence.
double lindley(Count customers) {
    Random random(1, 1);
    const auto uniform = [&] { return (static_cast<double>(random() >> 12U) + 0.5) * 0x1p-52; };
    double wait = 0;
    double total = 0;
    for (Count customer = 0; customer < customers; ++customer) {
        const double service = -std::log(uniform()) / 1000;
        total += wait + service;
        wait = std::max(wait + service + std::log(uniform()) / 900, 0.0);
    }
    return total / real(customers);
}

}  // namespace

void engine_rows(Bench& bench) {
    const double loop = Bench::time([] {
        if (std::abs(lindley(10'000'000) - 0.01) > 0.001) throw BadInput("the baseline's mean latency is wrong");
    });
    bench.add({.work = "queue.json with `--exact`",
               .seconds = bench.time_jvmsim({"run", Bench::source("bench/scenarios/queue.json"), "--exact"}),
               .baseline = "a bare Lindley loop",
               .baseline_seconds = loop,
               .most_multiple = 3.3});
}

}  // namespace jvmsim::bench
