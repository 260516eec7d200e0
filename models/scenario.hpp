#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/rate_curve.hpp"
#include "sim/units.hpp"

namespace jvmsim {

/// 8u25 is {8, 25}, and 17.0.15 is {17, 15}. Without an update, it means the latest that is modelled.
struct JdkVersion {
    int feature = 8;
    std::optional<int> update{};

    bool operator==(const JdkVersion&) const = default;
};

struct JvmSpec {
    JdkVersion jdk;
    /// Arguments of `java`, level by level: the scenario's, a variant's, the command line's.
    std::vector<std::vector<std::string>> flags;
    int cpus = 4;
    Bytes memory = 16 * gib;
    /// A process that grows past this is killed.
    Bytes container_limit = unlimited;
    /// What a prediction for this JVM leans on without evidence. The model does not read these two.
    std::vector<std::string> caveats{};
    /// All that differs from the scenario as written is such that there is no prediction at all.
    bool cannot_tell = false;
};

/// The started JVM at time 0, as it was measured on `jdk`. What is missing is estimated.
struct Baseline {
    JdkVersion jdk;
    std::optional<Count> classes;
    std::optional<Bytes> metaspace_used;
    std::optional<Bytes> metaspace_committed;
    std::optional<Bytes> class_space_used;
    std::optional<Bytes> heap_live;
    std::optional<Bytes> code_cache{};
    /// The application's own memory outside the JVM's: direct buffers, native libraries.
    Bytes native = 0;
};

/// A long-lived loader. The first of a scenario's loaders is `app`, from which all the others descend.
struct LoaderSpec {
    std::string name;
    Count jars = 0;
    bool parallel_capable = true;
    bool declared = true;
    std::size_t parent = 0;
    /// It searches its own jars before it asks its parent.
    bool child_first = false;
    /// For how many names it remembers that its jars lack them.
    Count not_found_cache = 0;
    /// Its jars are closed this often, or once no search has used them for this long.
    Duration close_jars_every = never;
    Duration close_jars_after = never;
};

/// A reference from outside, such as a ThreadLocal, a JDBC driver or a cache, to what steps put into it.
struct PinSpec {
    std::string name;
    bool soft = false;
};

struct ClassShape {
    std::string name;
    Count methods = 0;
    Bytes code = 0;
    Count fields = 0;
    Count constants = 0;
    /// Metaspace used by one class, for users who know only that. It replaces the figures above.
    std::optional<Bytes> size;
};

struct MethodGroupSpec {
    /// `serialization`: the constructors that ObjectInputStream uses.
    enum class Kind : std::uint8_t { method, constructor, serialization };

    std::string name;
    Count count = 1;
    Count per_class = 10;
    std::size_t loader = 0;
    /// The application holds each Method. Otherwise only the JDK's soft cache does.
    bool cached = true;
    Kind kind = Kind::method;
};

/// What a step made is held for its last `passes` passes, and for no longer than `time`.
struct Keep {
    /// With `exponential`, the time is a mean; with `lognormal`, a median, and `sigma` the deviation of its logarithm.
    enum class Distribution : std::uint8_t { constant, exponential, lognormal };

    Count passes = 0;
    Duration time = never;
    Distribution distribution = Distribution::constant;
    double sigma = 1;

    [[nodiscard]] bool nothing() const { return passes == 0; }
};

struct Step;

struct Allocate {
    Bytes size = 0;
    Bytes object_size = 256;
    Keep keep;
    /// It replaces `keep`.
    std::optional<std::size_t> pin{};
};

struct Define {
    /// `anonymous`: each class is VM-anonymous (or hidden), and dies by itself. `lambda`: as the JDK's lambdas do.
    enum class Into : std::uint8_t { named_loader, new_loader, anonymous, lambda };

    /// None for a new loader that defines nothing.
    std::optional<std::size_t> shape;
    Count count = 1;
    Into into = Into::named_loader;
    std::size_t loader = 0;
    Keep keep;
    Count distinct = unlimited;
    /// It holds the loader as well as `keep` does.
    std::optional<std::size_t> pin{};
    /// What a new loader's static fields hold, and how many of its parents' classes are resolved through it.
    Bytes heap = 0;
    Count lookups = 0;
};

struct Invoke {
    std::size_t group = 0;
    Count count = 1;
    std::vector<Step> steps;
};

struct LogException {
    /// `unspecified`: the layout names no converter for exceptions.
    enum class Pattern : std::uint8_t { plain, extended, unspecified };

    Pattern pattern = Pattern::extended;
    /// 19 stands for log4j 2.19.
    int log4j = 19;
    bool async_appender = false;
};

/// Asks a loader for a class by name, as Class.forName or loadClass does.
struct FindClass {
    std::size_t loader = 0;
    /// Asked for in turn.
    Count names = 1;
    /// None if no loader has them.
    std::optional<std::size_t> found_in{};
    /// For how many names the application itself remembers the answer.
    Count cache = 0;
};

struct Release {
    std::size_t pin = 0;
};

/// The JIT adds so much code, which goes cold when `keep` lets go of it.
struct Compile {
    Bytes size = 0;
    Keep keep;
};

/// `compute` on a CPU, or `sleep` off it.
struct Wait {
    Duration time{};
    bool on_cpu = true;
    bool exponential = false;
};

struct SystemGc {};

struct Step {
    std::variant<Allocate, Define, Invoke, LogException, FindClass, Release, Compile, Wait, SystemGc> action;
    Count every = 1;
    double chance = 1;
};

struct Activity {
    std::string name;
    int threads = 1;
    Count count = unlimited;
    Duration start{};
    /// Its times count from `start`. Without it, iterations run back to back.
    std::optional<RateCurve> rate;
    bool poisson = false;
    std::size_t context_loader = 0;
    std::vector<Step> steps;
    /// A pool that starts with these, and adds one whenever all are busy, up to `threads`.
    std::optional<int> first_threads{};
    /// How much of its stack a thread touches.
    std::optional<Bytes> stack{};
    /// An iteration that has waited this long for a thread is given up.
    Duration timeout = never;
};

/// The limit on any time in a scenario: ten years.
inline constexpr Duration longest_time = 24h * 3653;

/// What an application does, and on which JVM. Names are resolved to indexes.
struct Scenario {
    std::string title;
    JvmSpec jvm;
    Duration duration = never;
    bool continue_on_oom = false;
    std::map<std::string, double> costs;
    Baseline baseline;
    std::vector<LoaderSpec> loaders{{.name = "app", .declared = false}};
    std::vector<PinSpec> pins;
    std::vector<ClassShape> classes;
    std::vector<MethodGroupSpec> methods;
    std::vector<Activity> activities;
    /// Rows of `metric_table` about which the scenario says nothing. They get no value.
    std::vector<std::size_t> untold_metrics;
    std::uint64_t seed = 1;
    /// Every step of every iteration is its own event; nothing leaps.
    bool exact = false;
    /// How much pause and phase lengths vary at random, as a share. Zero gives the typical run.
    double noise = 0;
    /// A run that would need more real time than this is given up early.
    Duration time_limit = 1h;
};

}  // namespace jvmsim
