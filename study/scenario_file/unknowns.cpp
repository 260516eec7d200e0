#include "study/scenario_file/unknowns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "models/flags/launch.hpp"
#include "models/metrics.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim {
namespace {

constexpr std::string_view heap_flags = "HeapSize NewSize NewRatio Xmn RAM SurvivorRatio Tenuring Occupancy Use";
constexpr std::string_view reflection_flags = "reflect.";

constexpr auto table = std::to_array<Unknown>({
    {"reflection", "whether the application calls by reflection, or waits for class loaders",
     "thread dumps under load (jstack PID, five or more), the application's log with its stack traces, its WAR or lib "
     "folder, and jcmd PID VM.classloader_stats",
     reflection_flags, "reflective_calls accessors_generated loader_misses loader_blocked_s threads_blocked_peak",
     true},
    {"loader_waits", "how often methods are called by reflection, or whether threads wait for class loaders",
     "thread dumps under load (jstack PID, five or more) and the application's log with its stack traces",
     reflection_flags, "reflective_calls loader_misses loader_blocked_s threads_blocked_peak"},
    {"error_rate", "how many exceptions are logged a second", "the application's log from the time of the dumps",
     reflection_flags},
    {"threads", "how many threads log exceptions, or what else they do",
     "thread dumps under load (jstack PID, five or more)", reflection_flags},
    {"jars", "how many jars a failed class search goes through", "the WAR or the lib folder", reflection_flags},
    {"requests", "what a request is, so latency and throughput have no meaning",
     "\"compute\" and \"sleep\" steps from your own measurements", "", "iterations latency_mean_s latency_p99_s cpu_s"},
    {"heap", "anything about the heap", "a GC log", heap_flags,
     "young_gcs full_gcs concurrent_cycles pause_total_s pause_max_s gc_overhead", true},
    {"old_lifetimes", "how long promoted objects live, since the old generation is collected too seldom",
     "a longer log, or one with a jcmd PID GC.run in it", "HeapSize NewSize Xmn NewRatio RAM Occupancy Use"},
    {"survivors", "how much survives a young collection",
     "-Xlog:gc* or -XX:+PrintGCDetails, under a generational collector",
     "NewSize Xmn NewRatio SurvivorRatio Tenuring PauseMillis Use"},
    {"ages", "how soon survivors die",
     "-Xlog:gc+age=trace or -XX:+PrintTenuringDistribution, under any collector but Parallel",
     "SurvivorRatio Tenuring"},
    {"full_pauses", "how long a Full GC takes", "a log with one in it", "HeapSize MaxMetaspaceSize MaxPermSize"},
    {"metaspace", "how much class metadata there is",
     "-Xlog:gc*, -XX:+PrintHeapAtGC, jstat -gc PID or jcmd PID VM.metaspace",
     "Metaspace PermSize ClassSpace ClassUnloading"},
    {"unloading", "how much class metadata a collection frees",
     "-Xlog:gc* or -XX:+PrintHeapAtGC, with a Full GC or a concurrent cycle in the log",
     "Metaspace PermSize ClassSpace ClassUnloading"},
    {"flags", "the JVM's flags, so sizes are inferred", "--flags with the JVM's command line",
     "HeapSize NewSize Xmn NewRatio RAM PauseMillis Use"},
    {"jdk", "the JDK's release", "--jdk", "Use"},
    {"cpus", "the number of CPUs", "--cpus", "GCThreads ProcessorCount Use"},
    {"time", "when anything happened, so the duration and the rates are made up",
     "-XX:+PrintGCTimeStamps or the uptime decorator", "HeapSize NewSize Xmn Use"},
});

template <class Wanted>
bool any_word(std::string_view words, Wanted wanted) {
    return std::ranges::any_of(words | std::views::split(' '),
                               [&](auto word) { return wanted(std::string_view(word.begin(), word.end())); });
}

bool leans_on(const Unknown& unknown, const std::string& flag) {
    const std::string name = flag_name(flag);
    return any_word(unknown.flags, [&](std::string_view word) {
        // "Use" stands for the choice of a collector.
        return word == "Use" ? name.starts_with("Use") && name.ends_with("GC") : name.find(word) != std::string::npos;
    });
}

void cannot_tell(Scenario& scenario) {
    scenario.jvm.cannot_tell = true;
    for (std::size_t row = 0; row < metric_table.size(); ++row) scenario.untold_metrics.push_back(row);
}

}  // namespace

std::span<const Unknown> unknowns() { return table; }

void read_unknowns(const Node& root, JdkVersion written_for, Scenario& scenario) {
    const auto list = root.find("unknown");
    if (!list) return;
    std::vector<std::string> changed;
    for (const std::vector<std::string>& level : scenario.jvm.flags | std::views::drop(1))
        changed.insert(changed.end(), level.begin(), level.end());
    const bool reflects_otherwise = profile_for(written_for).reflection != profile_for(scenario.jvm.jdk).reflection;
    for (const Node& item : list->items()) {
        const Unknown& unknown = table[item.choice(names_in(table), "unknown")];
        any_word(unknown.metrics, [&](std::string_view metric) {
            scenario.untold_metrics.push_back(row_named(metric_table, metric).value());
            return false;
        });
        std::vector<std::string> leaning;
        std::ranges::copy_if(changed, std::back_inserter(leaning),
                             [&](const std::string& flag) { return leans_on(unknown, flag); });
        if (unknown.no_guess && !leaning.empty() && leaning.size() == changed.size() && scenario.jvm.jdk == written_for)
            cannot_tell(scenario);
        if (reflects_otherwise && unknown.flags == reflection_flags)
            leaning.push_back("reflection on JDK " + to_string(scenario.jvm.jdk));
        if (leaning.empty()) continue;
        scenario.jvm.caveats.push_back(
            fmt::format("{} {}: the evidence does not tell {}. What would: {}.",
                        unknown.no_guess ? "cannot tell the effect of" : "the prediction leans on a guess for",
                        fmt::join(leaning, " "), unknown.what, unknown.remedy));
    }
}

}  // namespace jvmsim
