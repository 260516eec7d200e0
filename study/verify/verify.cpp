#include "study/verify/verify.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "models/flags/launch.hpp"
#include "models/metaspace/started_jvm.hpp"
#include "models/meter.hpp"
#include "models/simulate.hpp"
#include "study/bad_input.hpp"
#include "study/built_ins.hpp"
#include "study/gclog/reader.hpp"
#include "study/quantities.hpp"
#include "study/verify/replay_words.hpp"
#include "study/verify/replayable.hpp"

namespace jvmsim {
namespace {

std::vector<std::string> logging_flags(const JdkProfile& jdk, const std::string& file) {
    if (jdk.unified_logging) return {"-Xlog:gc*:file=" + file + ":uptime,level,tags:filecount=0"};
    return {"-Xloggc:" + file, "-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-XX:+PrintGCCause"};
}

/// Fills in the collection counts and pause times from `start` of uptime on.
void count_pauses(std::string log, Duration start, Metrics& metrics) {
    Meter meter({start, never});
    // JDK 7 writes nothing before its first collection.
    if (!log.empty()) read_gc_log({Input::of_bytes("the JVM's GC log", std::move(log))}, {.observers = {&meter}});
    for (const Metric metric : std::array<Metric, 6>{"young_gcs", "full_gcs", "concurrent_cycles", "metadata_gcs",
                                                     "pause_total_s", "pause_max_s"})
        metrics.values[metric.row] = meter.metrics()[metric].value_or(0);
}

constexpr Duration set_up_limit = 5min;

/// One line of the replay's output: the JVM's counters at the start or at the end.
struct Gauges {
    std::map<std::string, Count> values;
    std::string outcome;

    [[nodiscard]] Count operator[](const std::string& name) const { return values.at(name); }
};

Gauges gauges_in(const std::string& output, const std::string& moment) {
    std::string numbers;
    Gauges gauges;
    if (!RE2::PartialMatch(output, fmt::format(R"((?m)^{} (.*) \| (.*)$)", moment), &numbers, &gauges.outcome)) {
        throw BadInput(
            fmt::format("the JVM stopped before the {} of the scenario. It said:\n{:.1500}", moment, output));
    }
    re2::StringPiece rest(numbers);
    std::string name;
    for (Count value = 0; RE2::FindAndConsume(&rest, R"((\w+)=(\d+))", &name, &value);) gauges.values[name] = value;
    return gauges;
}

Outcome outcome_named(const std::string& message) {
    for (const auto& [start, outcome] : {std::pair{"completed", Outcome::completed},
                                         {"Java heap space", Outcome::oom_heap},
                                         {"GC overhead limit", Outcome::oom_gc_overhead},
                                         {"Metaspace", Outcome::oom_metaspace},
                                         {"Compressed class space", Outcome::oom_class_space},
                                         {"PermGen space", Outcome::oom_permgen}}) {
        if (message.starts_with(start)) return outcome;
    }
    throw BadInput("the replay failed: " + message);
}

/// From the name of its core jar. The stand-in, and a jar whose name says nothing, count as the default release.
int log4j_release(const RealJvm& jvm) {
    int release = LogException{}.log4j;
    if (!jvm.log4j_jars.empty()) RE2::PartialMatch(jvm.log4j_jars.back(), R"(-2\.(\d{1,2})[^/]*$)", &release);
    return release;
}

class Replay {
public:
    Replay(Scenario& scenario, const RealJvm& jvm, Workbench& bench, std::vector<std::string>& notes)
        : scenario_(scenario), jvm_(jvm), bench_(bench), notes_(notes), launch_(launch(scenario.jvm)) {
        choose_flags();
        compile();
        pad_to_baseline();
    }

    Metrics measure(Duration expected) {
        std::vector<std::string> flags = logging_flags(*launch_.jdk, "gc.log");
        flags.insert(flags.end(), flags_.begin(), flags_.end());
        const std::string output = start(flags, "run", set_up_limit + 10 * expected);
        const Gauges first = gauges_in(output, "start");
        const Gauges last = gauges_in(output, "end");
        scenario_.baseline = {scenario_.jvm.jdk,         first["classes_loaded"] - first["classes_unloaded"],
                              first["metaspace_used"],   first["metaspace_committed"],
                              first["class_space_used"], heap_live_,
                              last["code_cache"]};
        Metrics metrics{.outcome = outcome_named(last.outcome)};
        const auto set = [&](Metric metric, double value) { metrics.values[metric.row] = value; };
        const auto name = [](Metric metric) { return std::string(metric_table[metric.row].name); };
        for (const Metric metric :
             std::array<Metric, 8>{"iterations", "failed_iterations", "timeouts", "constructor_accessors",
                                   "classes_loaded", "classes_unloaded", "accessors_generated", "loader_misses"}) {
            set(metric, real(last[name(metric)] - first[name(metric)]));
        }
        for (const Metric metric :
             std::array<Metric, 7>{"threads_peak", "process_peak", "metaspace_peak_used", "metaspace_peak_committed",
                                   "class_space_peak_used", "heap_after_full_gc", "heap_allocated"}) {
            if (last[name(metric)] > 0) set(metric, real(last[name(metric)]));
        }
        if (metrics.outcome != Outcome::completed) metrics.values[Metric("heap_allocated").row].reset();
        set("elapsed_s", real(last["uptime_ms"] - first["uptime_ms"]) / 1000);
        if (last["iterations"] > 0) {
            set("latency_mean_s", real(last["latency_mean_ns"]) * 1e-9);
            set("latency_p99_s", real(last["latency_p99_ns"]) * 1e-9);
        }
        set("loader_blocked_s", real(last["loader_blocked_ns"] - first["loader_blocked_ns"]) * 1e-9);
        if (hides_searches_)
            metrics.values[Metric("loader_blocked_s").row] = metrics.values[Metric("loader_misses").row] = std::nullopt;
        count_pauses(bench_.read("gc.log"), first["uptime_ms"] * 1ms, metrics);
        return metrics;
    }

private:
    /// Only modelled flags reach the JVM. Others, such as -XX:OnError or an agent, could run a stranger's commands.
    void choose_flags() {
        for (const FlagVerdict& flag : launch_.verdicts) {
            if (flag.row) {
                flags_.push_back(flag.text);
            } else {
                notes_.push_back(fmt::format("{} is not modelled, so the JVM does not get it either", flag.text));
            }
        }
    }

    void compile() {
        const bool logs = logs_exceptions(scenario_);
        const bool has_log4j = logs && !jvm_.log4j_jars.empty() && launch_.jdk->runs_log4j;
        if (logs && !has_log4j)
            notes_.emplace_back(
                "log4j2 is not at hand, so a stand-in makes its class searches; times and garbage will differ");
        if (has_log4j) class_path_ += fmt::format(":{}", fmt::join(jvm_.log4j_jars, ":"));
        logger_ = has_log4j ? "LogException" : "LogStandIn";
        std::vector<std::string> command{jvm_.javac, "-proc:none", "-nowarn", "-XDignore.symbol.file",
                                         "-cp",      class_path_};
        for (const BuiltIn& source : replay_sources()) {
            const std::string file = fmt::format("{}.{}", source.name, source.name == "log4j2" ? "xml" : "java");
            bench_.write(file, source.text);
            if (file.ends_with(".java") && (has_log4j || source.name != "LogException")) command.push_back(file);
        }
        const Workbench::Finished compiled = bench_.run(command, set_up_limit);
        if (!compiled.succeeded)
            throw BadInput(fmt::format("{} could not compile the replay:\n{:.1500}", jvm_.javac, compiled.output));

        const Count jars = std::ranges::max(scenario_.loaders, {}, &LoaderSpec::jars).jars;
        if (jars > 0) bench_.run({jvm_.java, "-cp", ".", "Replay", "jars", std::to_string(jars)}, set_up_limit);
        for (Count jar = 0; jar < scenario_.loaders.front().jars; ++jar) class_path_ += fmt::format(":{}.jar", jar);
        hides_searches_ = searches_unseen(scenario_);
        if (hides_searches_)
            notes_.emplace_back("misses and waiting in the application loader itself cannot be measured");
    }

    void pad_to_baseline() {
        const Gauges bare = settled({});
        const JdkProfile::BareJvm wanted = started_jvm(scenario_, *launch_.jdk);
        // A small difference is only this replay's own classes against another harness's.
        Padding padding;
        const Count classes = wanted.classes - bare["classes_loaded"];
        const Bytes metadata = wanted.metaspace_used - bare["metaspace_used"];
        if (classes > 0 && metadata > mib)
            padding = {classes, std::clamp<Count>((metadata / classes - 1100) / 232, 0, 60'000)};
        const Bytes heap = wanted.heap_live - bare["heap_used"] - padding.classes * 200;
        if (heap > 2 * mib) padding.heap = heap;
        heap_live_ = padding.classes > 0 || padding.heap > 0 ? settled(padding)["heap_used"] : bare["heap_used"];
    }

    /// The started JVM after a full collection, under flags with which the used heap is exactly the live heap.
    Gauges settled(const Padding& padding) {
        bench_.write("words.txt", replay_words(scenario_, padding, logger_));
        std::vector<std::string> flags{"-XX:+UseSerialGC", "-XX:-UseTLAB", "-XX:MarkSweepDeadRatio=0",
                                       fmt::format("-Xmx{}m", padding.heap / mib * 2 + 1024)};
        if (launch_.jdk->metadata == JdkProfile::Metadata::permgen) flags.emplace_back("-XX:MaxPermSize=1g");
        return gauges_in(start(flags, "baseline", set_up_limit), "start");
    }

    std::string start(std::vector<std::string> command, const std::string& mode, Duration limit) {
        command.insert(command.begin(), jvm_.java);
        command.insert(command.end(), {"-cp", class_path_, "Replay", mode, "words.txt"});
        return bench_.run(command, limit).output;
    }

    Scenario& scenario_;
    const RealJvm& jvm_;
    Workbench& bench_;
    std::vector<std::string>& notes_;
    Launch launch_;
    std::vector<std::string> flags_;
    std::string class_path_ = ".";
    std::string logger_;
    bool hides_searches_ = false;
    Bytes heap_live_ = 0;
};

}  // namespace

JdkVersion version_of(const RealJvm& jvm, Workbench& bench) {
    const std::string banner = bench.run({jvm.java, "-version"}, 1min).output;
    std::string version;
    if (!RE2::PartialMatch(banner, R"re(version "([^"]+)")re", &version) || !RE2::PartialMatch(banner, "Server VM")) {
        throw BadInput(fmt::format("--java: {} is not a HotSpot JVM. It said:\n{:.500}", jvm.java, banner));
    }
    return parse_jdk(version);
}

Verification verify(Scenario scenario, const RealJvm& jvm, Workbench& bench, const VerifyOptions& options) {
    std::vector<std::string> notes = make_replayable(scenario, log4j_release(jvm));
    if (scenario.jvm.cpus != jvm.cpus) {
        notes.push_back(fmt::format("it is predicted for this machine's {} CPUs, not the scenario's {}", jvm.cpus,
                                    scenario.jvm.cpus));
    }
    scenario.jvm.cpus = jvm.cpus;
    scenario.jvm.memory = jvm.memory;
    const Duration expected = from_seconds(simulate(scenario)["elapsed_s"].value_or(0));
    if (expected > options.longest) {
        notes.push_back(fmt::format("only the first {} of {} are run; --duration sets another length",
                                    format_time(options.longest), format_time(expected)));
    }
    // The real JVM may be slower than predicted, or outlive a predicted error.
    scenario.duration = std::min(scenario.duration, expected > options.longest ? options.longest : 3 * options.longest);
    options.progress("compiling the replay and measuring its baseline");
    Replay replay(scenario, jvm, bench, notes);
    std::vector<Metrics> runs;
    for (int run = 1; run <= options.runs; ++run) {
        options.progress(fmt::format("real run {} of {}, about {}", run, options.runs,
                                     format_time(std::min(expected, options.longest))));
        runs.push_back(replay.measure(scenario.duration));
    }
    const Metrics predicted = simulate(scenario);
    return {{scenario.title, std::move(scenario), std::move(runs)}, predicted, std::move(notes)};
}

std::vector<Agreement> Verification::counts() const { return agreements(predicted, real.runs, count_tolerances); }

std::vector<Agreement> Verification::times() const {
    std::vector<Agreement> all = agreements(predicted, real.runs, time_tolerances);
    std::ranges::copy(agreements(predicted, real.runs, latency_tolerances), std::back_inserter(all));
    return all;
}

bool Verification::holds() const {
    return outcome_agrees(predicted, real.runs) && std::ranges::all_of(counts(), &Agreement::agrees);
}

}  // namespace jvmsim
