// The process beyond the heap: pools, timeouts, the code cache and the container. And lifetimes drawn at random.

#include <cmath>

#include "tests/support.hpp"

namespace jvmsim::testing {

TEST_CASE("the live heap is the allocation rate times the mean lifetime, whatever its distribution") {
    for (const auto& [keep, mean] : {std::pair{R"("4s")", 4.0},
                                     {R"({"exponential": "4s"})", 4.0},
                                     {R"({"lognormal": "2s", "sigma": 1})", 2 * std::exp(0.5)}}) {
        CAPTURE(std::string(keep));
        const Metrics metrics = simulate(scenario("8", "-XX:+UseSerialGC -Xmx1g",
                                                  fmt::format(R"("activities": {{"a": {{"count": 300000,
            "rate": "1000/s", "steps": [{{"allocate": "16k", "object_size": "4k", "keep": {}}},
                                        {{"system_gc": true, "every": 300000}}]}}}})",
                                                              keep)));
        CHECK(figure(metrics, "heap_after_full_gc") == near(mean * 1000 * 16 * 1024, 0.05));
    }
}

TEST_CASE("a pool grows to the number of iterations under way, and sheds what it cannot serve in time") {
    const auto pool = [](const std::string& limits) {
        return scenario("17", "-Xmx256m",
                        fmt::format(R"("duration": "100s", "activities": {{"a": {{{},
            "rate": "1000/s", "steps": [{{"sleep": "100ms"}}]}}}})",
                                    limits));
    };
    const Scenario growing = pool(R"("threads": 500, "first_threads": 2)");
    const Scenario shedding = pool(R"("threads": 40, "timeout": "1s")");
    for (const Scenario& each : {growing, exactly(growing)})
        CHECK(figure(simulate(each), "threads_peak") == near(100, 0.03));
    for (const Scenario& each : {shedding, exactly(shedding)}) {
        const Metrics metrics = simulate(each);
        CHECK(figure(metrics, "iterations") == near(40'000, 0.01));
        CHECK(figure(metrics, "timeouts") == near(59'000, 0.02));
        CHECK(figure(metrics, "latency_p99_s") == near(1.1, 0.05));
    }
}

TEST_CASE("the container kills a process whose Metaspace has no cap, and a cap makes that an error") {
    const auto leak = [](const std::string& flags) {
        Scenario leaking = scenario("8", "-Xmx128m " + flags, R"("duration": "1d", "classes": {"c": {"size": "40k"}},
            "activities": {"a": {"rate": "1/s", "steps": [{"define": "c", "loader": "new", "keep": "forever"}]}})");
        leaking.jvm.container_limit = 512 * mib;
        return simulate(leaking);
    };
    const Metrics killed = leak("");
    CHECK(killed.outcome == Outcome::container_killed);
    CHECK(figure(killed, "process_peak") == near(512 * mib, 0.01));
    CHECK(leak("-XX:MaxMetaspaceSize=256m").outcome == Outcome::oom_metaspace);
}

TEST_CASE("a growing code cache asks for collections where a real JDK 21 does, and JDK 17's never does") {
    // One percent of the cache a second.
    const auto asks = [](const std::string& jdk) {
        Recorder<Pause> pauses;
        simulate(scenario(jdk, "-XX:+UseSerialGC -XX:ReservedCodeCacheSize=100m", R"("duration": "40s",
            "baseline": {"code_cache": 0}, "activities": {"jit": {"rate": "16/s", "steps": [{"compile": "64k"}]}})"),
                 {&pauses});
        return pauses.spans;
    };
    // From -Xlog:codecache on 21.0.10.
    const std::vector<double> real_percent{15.0, 26.2, 35.5};
    const std::vector<Span> simulated = asks("21");
    REQUIRE(simulated.size() == real_percent.size());
    for (std::size_t i = 0; i < simulated.size(); ++i) CHECK(seconds(simulated[i].from) == near(real_percent[i], 0.02));
    CHECK(asks("17").empty());
}

}  // namespace jvmsim::testing
