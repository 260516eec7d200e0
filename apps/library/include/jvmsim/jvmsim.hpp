#pragma once

// jvmsim in process. This is the whole public API, and it needs only the standard library. docs/api.md describes it.

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace jvmsim {

class ScenarioFile;

inline namespace v1 {

/// Bad input, or a run that would take too long. The message is the one that the program prints.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What one call changes about a scenario. Each is the program's option of that name; an empty one changes nothing.
struct Options {
    std::string variant{};
    /// As typed for `java`, or a pasted command line.
    std::string flags{};
    /// "17", "8u25", "1.8.0_202".
    std::string jdk{};
    /// Parameters, with their values as they would be typed: {{"rate", "900/s"}}.
    std::map<std::string, std::string> set{};
    std::optional<int> cpus{};
    std::optional<std::int64_t> memory_bytes{};
    std::optional<std::chrono::nanoseconds> duration{};
    std::uint64_t seed = 1;
    bool exact = false;
    std::optional<std::chrono::nanoseconds> time_limit{};
};

/// The figures of one run.
struct Figures {
    /// "completed", "oom_metaspace", "vm_refused" and so on.
    std::string outcome;
    /// Every metric, in bytes, seconds or shares of 1. One that the run cannot tell has no value.
    std::map<std::string, std::optional<double>, std::less<>> metrics;

    /// Throws Error if there is no such metric, or it has no value.
    [[nodiscard]] double operator[](std::string_view metric) const;
};

/// One run, with what `jvmsim run` tells about it.
struct Result : Figures {
    struct Line {
        double time_s;
        std::string text;
    };

    std::string variant;
    /// Why the JVM would not start; otherwise empty.
    std::string refusal;
    std::vector<Line> story;
    /// Flags that are not modelled or have no effect.
    std::vector<std::string> warnings;
    /// What `jvmsim run` prints, without and with --json.
    std::string text;
    std::string json;
};

/// One of a scenario's expectations.
struct Check {
    std::string claim;
    bool holds;
    /// The claim with its figures filled in.
    std::string detail;
};

/// A scenario, read and checked. It never changes, so any number of threads may use it at once. Copies are cheap.
class Simulation {
public:
    /// A file or, if there is none of that name, a built-in scenario.
    static Simulation open(const std::string& name);
    /// `name` is what messages call it.
    static Simulation parse(std::string json, std::string name = "scenario");

    [[nodiscard]] const std::string& title() const;
    /// "base" first.
    [[nodiscard]] const std::vector<std::string>& variants() const;

    /// A JVM that dies or would not start is an outcome, not an Error.
    [[nodiscard]] Result run(const Options& options = {}) const;
    /// The same figures without the words, which is quicker.
    [[nodiscard]] Figures measure(const Options& options = {}) const;
    /// Throws Error if the scenario expects nothing.
    [[nodiscard]] std::vector<Check> check(const Options& options = {}) const;

private:
    explicit Simulation(std::shared_ptr<const ScenarioFile> file);

    std::shared_ptr<const ScenarioFile> file_;
};

/// What a JVM makes of its flags.
struct JvmStart {
    /// Why it would not start; otherwise empty.
    std::string refusal;
    /// "serial", "parallel", "cms", "g1", "zgc" or "shenandoah".
    std::string collector;
    /// The modelled flags after ergonomics, such as "MaxHeapSize". True is 1.
    std::map<std::string, double, std::less<>> values;
    std::vector<std::string> warnings;
};

JvmStart start_jvm(const std::string& jdk, const std::string& flags, int cpus, std::int64_t memory_bytes);

std::vector<std::string> built_in_scenarios();

/// Such as "0.1.0".
std::string_view version();

}  // namespace v1
}  // namespace jvmsim
