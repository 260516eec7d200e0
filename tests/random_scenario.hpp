#pragma once

#include <initializer_list>

#include "sim/random.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {

/// Valid scenarios, drawn from a seed.
class RandomScenario {
public:
    explicit RandomScenario(std::uint64_t seed) : random_(seed, 99) {}

    /// A service that is far from running out of memory: calm, bursty, overloaded or back to back, perhaps with a
    /// second activity.
    std::string service() {
        std::string activities = fmt::format(R"("main": {{{}, "loader": "web", "steps": [{}]}})", load(), work());
        if (pick({true, false})) {
            activities += pick(
                {R"(, "batch": {"rate": "12/min", "steps": [{"allocate": "20m", "keep": 1}, {"compute": "300ms"}]})",
                 R"(, "side": {"threads": 8, "rate": "500/s", "steps": [{"allocate": "32k"}, {"compute": "500us"}]})"});
        }
        const std::string flags =
            pick({"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC"});
        return file("8", flags + " -Xms1g -Xmx1g -XX:MetaspaceSize=128m", R"("duration": "60s")", activities);
    }

    /// Anything at all on any JDK, in little memory.
    std::string anything() {
        const std::string jdk = pick({"7", "8u25", "8", "11", "17.0.2", "17", "21", "25"});
        const bool old = jdk.starts_with('7') || jdk.starts_with('8') || jdk == "11";
        std::string flags =
            pick({"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC",
                  old ? "-XX:+UseConcMarkSweepGC" : "-XX:+UseZGC", old ? "-XX:+UseG1GC" : "-XX:+UseShenandoahGC"});
        flags += pick({" -Xmx16m", " -Xms8m -Xmx64m", " -Xms128m -Xmx128m", " -Xmx128m -Xmn100m"});
        flags += pick({"", jdk == "7" ? " -XX:MaxPermSize=24m" : " -XX:MaxMetaspaceSize=24m"});
        flags += pick({"", " -XX:SoftRefLRUPolicyMSPerMB=0", " -Dsun.reflect.noInflation=true",
                       " -XX:MaxTenuringThreshold=0", " -XX:SurvivorRatio=1", " -XX:+ExplicitGCInvokesConcurrent",
                       " -Xnoclassgc", " -XX:MaxGCPauseMillis=1"});
        std::string activities;
        for (int left = pick({1, 1, 2, 3}); left > 0; --left)
            activities += fmt::format(R"("a{}": {{{}}}{})", left, any_activity(), left > 1 ? "," : "");
        const std::string keys =
            fmt::format(R"("duration": "3s", "on_oom": "{}", {})", pick({"stop", "continue"}), fittings);
        return file(jdk, flags, keys, activities, pick({"", "", "", R"(, "container_limit": "150m")"}), true);
    }

private:
    static constexpr const char* fittings = R"("pins": {"local": {}, "cache": {"strength": "soft"}})";

    template <class Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[random_() % values.size()];
    }

    std::string file(const std::string& jdk, const std::string& flags, const std::string& keys,
                     const std::string& activities, const char* container = "", bool more_kinds = false) {
        const int cpus = pick({2, 4, 8});
        const bool parallel_capable = pick({true, false});
        const std::string loader = !more_kinds
                                       ? ""
                                       : fmt::format(R"(, "plugin": {{"parent": "web", "jars": 9, "preset": "{}"}})",
                                                     pick({"tomcat7", "tomcat8.5", "tomcat9.0.97"}));
        const std::string methods = !more_kinds
                                        ? ""
                                        : fmt::format(R"(, "beans": {{"count": 40, "loader": "plugin", "kind": "{}"}})",
                                                      pick({"constructor", "serialization"}));
        return fmt::format(R"({{"jvm": {{"jdk": "{}", "flags": "{}", "cpus": {}{}}}, {},
            "loaders": {{"web": {{"jars": 200, "parallel_capable": {}}}{}}},
            "classes": {{"small": {{"methods": 2, "code": 30}}, "large": {{"size": "90k"}}}},
            "methods": {{"hot": {{"count": 7, "loader": "web"}}, "soft": {{"count": 300, "lookup": "each_call"}}{}}},
            "activities": {{{}}}}})",
                           jdk, flags, cpus, container, keys, parallel_capable, loader, methods, activities);
    }

    std::string any_activity() {
        std::string keys = fmt::format(R"("threads": {})", pick({1, 3, 40}));
        keys += pick({R"(, "count": 700)", R"(, "rate": "20/s")", R"(, "rate": "900/s")",
                      R"(, "rate": "9000/s", "arrivals": "poisson")",
                      R"(, "rate": {"base": "0/s", "burst": "3000/s", "every": "1s", "for": "200ms"})"});
        if (keys.find("rate") != std::string::npos) keys += pick({"", "", R"(, "timeout": "50ms")"});
        keys += pick({"", "", R"(, "start": "1s")"});
        keys += pick({"", R"(, "loader": "plugin")", R"(, "first_threads": 1, "stack": "512k")"});
        return fmt::format(R"({}, "steps": [{}])", keys, steps(0));
    }

    std::string load() {
        const int threads = pick({4, 50, 400});
        const char* const rate = pick(
            {R"("rate": "600/s")", R"("rate": "1200/s")", R"("rate": "6000/s")",
             R"("rate": {"base": "500/s", "burst": "5000/s", "every": "20s", "for": "3s"})",
             R"("rate": [{"at": "0s", "rate": "300/s"}, {"at": "20s", "rate": "4000/s"}, {"at": "30s", "rate": "600/s"}])",
             ""});
        if (*rate == 0) return fmt::format(R"("threads": {})", threads);
        return fmt::format(R"("threads": {}, {}, "arrivals": "{}")", threads, rate, pick({"poisson", "even"}));
    }

    std::string work() {
        std::string inner =
            fmt::format(R"({{"allocate": "{}"}}, {{"allocate": "2k", "keep": "3s"}})", pick({"32k", "200k"}));
        inner += pick({R"(, {"compute": "1ms"})", R"(, {"compute": "1ms", "distribution": "exponential"})"});
        inner += pick({"", R"(, {"sleep": "2ms"})", R"(, {"sleep": "20ms", "distribution": "exponential"})"});
        inner += pick({"", R"(, {"log_exception": "extended"})", R"(, {"log_exception": "extended", "every": 5})"});
        inner += pick({"", R"(, {"define": "small", "loader": "new", "every": 20})"});
        return fmt::format(R"({{"invoke": "hot", "steps": [{}]}})", inner);
    }

    std::string steps(int depth) {
        std::string list;
        for (int left = pick({1, 2, 4}); left > 0; --left) {
            list += "{" + step(depth);
            list += pick({"", "", R"(, "every": 7)", R"(, "chance": 0.3)"});
            list += left > 1 ? "}," : "}";
        }
        return list;
    }

    std::string step(int depth) {
        const std::string keep = pick({R"(, "keep": 0)", R"(, "keep": 1)", R"(, "keep": 50)", R"(, "keep": "300ms")",
                                       R"(, "keep": "forever")", R"(, "pin": "local")", R"(, "pin": "cache")"});
        switch (pick({0, 0, 1, 1, 2, 3, 4, 5, depth < 2 ? 6 : 0, depth < 2 ? 6 : 1})) {
            case 0:
                return pick({R"("allocate": "8k")", R"("allocate": "300k")",
                             R"("allocate": "3m", "object_size": "3m")"}) +
                       keep;
            case 1:
                return pick({R"("define": "small", "loader": "new")", R"("define": "large", "loader": "new")",
                             R"("define": "small", "loader": "new", "count": 40)",
                             R"("define": "small", "loader": "web")", R"("define": "small", "loader": "lambda")",
                             R"("define": "small", "loader": "new", "heap": "200k", "lookups": 30)",
                             R"("new_loader": true, "lookups": 5)",
                             R"("define": "small", "loader": "anonymous", "count": 2)",
                             R"("define": "small", "loader": "new", "distinct": 60)"}) +
                       keep;
            case 2: return pick({R"("compute": "300us")", R"("sleep": "5ms")", R"("log_exception": "extended")"});
            case 3: return pick({R"("log_exception": "plain")", R"("compute": "2ms")", R"("system_gc": true)"});
            case 4:
                return pick({R"("allocate": "40k", "keep": {"exponential": "100ms"})",
                             R"("allocate": "40k", "keep": {"lognormal": "20ms", "sigma": 2})", R"("release": "local")",
                             R"("release": "cache")", R"("compile": "20k")", R"("compile": "200k", "keep": "100ms")"});
            case 5:
                return pick({R"("find_class": "plugin", "names": "unique")", R"("find_class": "web", "names": 50)",
                             R"("find_class": "plugin", "names": 50, "found_in": "web", "cache": 50)",
                             R"("log_exception": "unspecified", "log4j": "2.25.0")",
                             R"("log_exception": "plain", "async_appender": true)"});
            default: break;
        }
        const std::string call = pick(
            {R"("invoke": "hot")", R"("invoke": "soft")", R"("invoke": "soft", "count": 20)", R"("invoke": "beans")"});
        return fmt::format(R"({}, "steps": [{}])", call, steps(depth + 1));
    }

    Random random_;
};

/// How many seeds a property test tries. JVMSIM_SEEDS asks for a longer search.
inline std::uint64_t seeds(std::uint64_t usual) {
    const char* const asked = std::getenv("JVMSIM_SEEDS");
    return asked != nullptr ? std::stoull(asked) : usual;
}

}  // namespace jvmsim::testing
