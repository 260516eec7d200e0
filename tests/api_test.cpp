// Does the public API answer as the program does, on any number of threads, and throw only its own Error?

#include <doctest/doctest.h>

#include <algorithm>
#include <future>
#include <jvmsim/jvmsim.hpp>

using namespace std::chrono_literals;
using doctest::Contains;
using jvmsim::Error;
using jvmsim::Simulation;

TEST_CASE("the API runs a scenario with each of its options") {
    const Simulation naps = Simulation::parse(R"({"title": "Naps", "jvm": {"jdk": 8}, "parameters": {"nap": "1s"},
        "activities": {"a": {"count": 10, "steps": [{"sleep": "${nap}"}, {"system_gc": true}]}},
        "variants": {"quiet": {"flags": "-XX:+DisableExplicitGC"}}, "expect": ["full_gcs == 10", "quiet.full_gcs > 0"]})");
    CHECK(naps.title() == "Naps");
    CHECK(naps.variants() == std::vector<std::string>{"base", "quiet"});
    CHECK(naps.run().metrics == naps.measure().metrics);
    CHECK(naps.run()["full_gcs"] == 10);
    CHECK(naps.run({.variant = "quiet", .set = {{"nap", "2s"}}})["elapsed_s"] == doctest::Approx(20));
    CHECK(naps.measure({.duration = 3500ms})["iterations"] == 3);
    CHECK(naps.run({.jdk = "17", .cpus = 1}).json.find(R"("collector": "serial")") != std::string::npos);
    CHECK(naps.run({.flags = "-XX:+UseStringDeduplication"}).warnings.size() == 1);

    const jvmsim::Result refused = naps.run({.flags = "-XX:+UseConcMarkSweepGC", .jdk = "21"});
    CHECK(refused.outcome == "vm_refused");
    CHECK(refused.refusal.find("UseConcMarkSweepGC") != std::string::npos);
    CHECK_THROWS_AS((void)refused["full_gcs"], Error);

    const std::vector<jvmsim::Check> checks = naps.check();
    REQUIRE(checks.size() == 2);
    CHECK(checks[0].holds);
    CHECK_FALSE(checks[1].holds);
}

TEST_CASE("the API tells what a JVM makes of its flags") {
    const jvmsim::JvmStart small = jvmsim::start_jvm("17", "-XX:MaxRAMPercentage=50", 1, 1 << 30);
    CHECK(small.collector == "serial");
    CHECK(small.values.at("MaxHeapSize") == 1 << 29);
    CHECK_FALSE(jvmsim::start_jvm("17", "-Xms2g -Xmx1g", 1, 1 << 30).refusal.empty());
}

TEST_CASE("bad input is an Error that names the cause") {
    const Simulation service = Simulation::open("service");
    CHECK_THROWS_WITH_AS(Simulation::open("servise"), Contains("did you mean \"service\""), Error);
    CHECK_THROWS_WITH_AS(Simulation::parse("{", "mine"), Contains("mine:1:2"), Error);
    CHECK_THROWS_WITH_AS((void)service.run({.cpus = 0}), Contains("CPUs"), Error);
    CHECK_THROWS_WITH_AS((void)service.measure({.duration = -1s}), Contains("duration"), Error);
    CHECK_THROWS_WITH_AS((void)service.check({.jdk = "new"}), Contains("not a JDK"), Error);
    CHECK_THROWS_WITH_AS((void)service.measure({.duration = 1s})["ful_gcs"], Contains("\"full_gcs\""), Error);
    CHECK_THROWS_WITH_AS((void)service.run({.duration = 9000h, .exact = true, .time_limit = 20ms}),
                         Contains("too long"), Error);
    CHECK_THROWS_AS(jvmsim::start_jvm("17", "", 1, 0), Error);
}

TEST_CASE("runs of one Simulation on many threads give the bytes that they give alone") {
    REQUIRE(std::ranges::count(jvmsim::built_in_scenarios(), "service") == 1);
    const Simulation service = Simulation::open("service");
    const auto run = [&](const char* jdk) { return service.run({.jdk = jdk, .duration = 10min}).json; };
    const std::array jdks{"7", "8", "8", "11", "17", "21", "21", "25"};
    std::vector<std::future<std::string>> together;
    together.reserve(jdks.size());
    for (const char* jdk : jdks) together.push_back(std::async(std::launch::async, run, jdk));
    for (std::size_t index = 0; index < jdks.size(); ++index) CHECK(together[index].get() == run(jdks[index]));
}
