// What the GC log adds to a run, and what it costs to look inside one.

#include "bench/bench.hpp"

namespace jvmsim::bench {

void teaching_rows(Bench& bench) {
    const std::string day = Bench::source("bench/scenarios/day.json");
    const auto add = [&](const std::string& work, const std::vector<std::string>& call,
                         const std::vector<std::string>& run) {
        bench.add({.work = work,
                   .seconds = bench.time_jvmsim(call),
                   .baseline = "the plain run",
                   .baseline_seconds = bench.time_jvmsim(run),
                   .memory = bench.memory_of_jvmsim(call)});
    };
    add("day.json with --gc-log, classic", {"run", day, "--gc-log", "gc.log"}, {"run", day});
    add("day.json with --gc-log, unified", {"run", day, "--jdk", "21", "--gc-log", "gc.log"},
        {"run", day, "--jdk", "21"});
    add("explain day.json", {"explain", day}, {"run", day});
    add("jstat day.json, 86,401 samples", {"jstat", day, "1s"}, {"run", day});
    add("jstack day.json at its end", {"jstack", day, "--at", "24h"}, {"run", day});
}

}  // namespace jvmsim::bench
