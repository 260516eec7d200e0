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
};

/// The started JVM at time 0, as it was measured on `jdk`. What is missing is estimated.
struct Baseline {
    JdkVersion jdk;
    std::optional<Count> classes;
    std::optional<Bytes> metaspace_used;
    std::optional<Bytes> metaspace_committed;
    std::optional<Bytes> class_space_used;
    std::optional<Bytes> heap_live;
};

/// A long-lived loader. The first of a scenario's loaders is `app`, the parent of the others.
struct LoaderSpec {
    std::string name;
    Count jars = 0;
    bool parallel_capable = true;
    bool declared = true;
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
    std::string name;
    Count count = 1;
    Count per_class = 10;
    std::size_t loader = 0;
    /// The application holds each Method. Otherwise only the JDK's soft cache does.
    bool cached = true;
};

/// What a step made is held for its last `passes` passes, and for no longer than `time`.
struct Keep {
    Count passes = 0;
    Duration time = never;

    [[nodiscard]] bool nothing() const { return passes == 0; }
};

struct Step;

struct Allocate {
    Bytes size = 0;
    Bytes object_size = 256;
    Keep keep;
};

struct Define {
    /// `anonymous`: each class is VM-anonymous (or hidden), and dies by itself.
    enum class Into : std::uint8_t { named_loader, new_loader, anonymous };

    std::size_t shape = 0;
    Count count = 1;
    Into into = Into::named_loader;
    std::size_t loader = 0;
    Keep keep;
    Count distinct = unlimited;
};

struct Invoke {
    std::size_t group = 0;
    Count count = 1;
    std::vector<Step> steps;
};

struct LogException {
    bool extended = true;
};

/// `compute` on a CPU, or `sleep` off it.
struct Wait {
    Duration time{};
    bool on_cpu = true;
    bool exponential = false;
};

struct SystemGc {};

struct Step {
    std::variant<Allocate, Define, Invoke, LogException, Wait, SystemGc> action;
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
};

/// What an application does, and on which JVM. Names are resolved to indexes.
struct Scenario {
    std::string title;
    JvmSpec jvm;
    Duration duration = never;
    bool continue_on_oom = false;
    std::map<std::string, double> costs;
    Baseline baseline;
    std::vector<LoaderSpec> loaders{{.name = "app", .declared = false}};
    std::vector<ClassShape> classes;
    std::vector<MethodGroupSpec> methods;
    std::vector<Activity> activities;
    std::uint64_t seed = 1;
    /// Every step of every iteration is its own event; nothing leaps.
    bool exact = false;
    /// How much pause and phase lengths vary at random, as a share. Zero gives the typical run.
    double noise = 0;
};

}  // namespace jvmsim
