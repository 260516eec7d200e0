// What reports add to a run, and how soon the pages draw.

#include <filesystem>
#include <nlohmann/json.hpp>

#include "bench/bench.hpp"
#include "study/bad_input.hpp"

namespace jvmsim::bench {
namespace {

void add_export(Bench& bench, const std::string& work, const std::vector<std::string>& call,
                const std::vector<std::string>& options) {
    std::vector<std::string> exporting = call;
    exporting.insert(exporting.end(), options.begin(), options.end());
    bench.add({.work = work,
               .seconds = bench.time_jvmsim(exporting),
               .baseline = "without it",
               .baseline_seconds = bench.time_jvmsim(call),
               .memory = bench.memory_of_jvmsim(exporting)});
}

void add_playground(Bench& bench) {
    const std::filesystem::path page = std::filesystem::path(JVMSIM_PROGRAM).replace_filename("playground.html");
    if (!std::filesystem::exists(page)) return;
    const Workbench::Finished timed =
        bench.folder.run({"/usr/bin/env", "node", Bench::source("bench/playground.mjs"), page}, 10min);
    if (!timed.succeeded) throw BadInput("timing the playground failed:\n" + timed.output);
    const auto times = nlohmann::ordered_json::parse(timed.output);
    for (const auto& [work, time] : times.items()) {
        bench.add({.work = "Playground: first chart after " + work,
                   .seconds = time,
                   .baseline = "a wait that feels immediate",
                   .baseline_seconds = 0.2,
                   .most_multiple = 1});
    }
}

}  // namespace

void report_rows(Bench& bench) {
    const std::vector<std::string> day{"run", Bench::source("bench/scenarios/day.json")};
    add_export(bench, "day.json with --html and --csv", day, {"--html", "a.html", "--csv", "a.csv"});
    add_export(bench, "month.json with --html", {"run", Bench::source("bench/scenarios/month.json")},
               {"--html", "a.html"});
    add_export(bench, "day.json with --notebook", day, {"--notebook", "a.ipynb"});
    add_export(bench, "A short run with --html", {"run", "high-water-mark"}, {"--html", "a.html"});
    add_export(
        bench, "A sweep of 1,000 points with --html",
        {"sweep", "high-water-mark", "--vary", "MetaspaceSize=16m..1g", "--vary", "jdk=8,17", "--samples", "1000"},
        {"--html", "a.html"});
    add_playground(bench);
}

}  // namespace jvmsim::bench
