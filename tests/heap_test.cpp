// Do the collectors follow HotSpot's rules?

#include <algorithm>

#include "models/heap/young_generation.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

std::string load(const std::string& steps, const std::string& duration = "60s") {
    return fmt::format(R"("duration": "{}", "activities": {{"a": {{"rate": "1000/s", "steps": [{}]}}}})", duration,
                       steps);
}

}  // namespace

TEST_CASE("garbage alone gives one young collection for each eden") {
    // A real 1 GB Serial heap has an eden of 279,616 KB.
    const Metrics metrics =
        simulate(scenario("8", "-XX:+UseSerialGC -Xms1g -Xmx1g", load(R"({"allocate": "256k"})", "10min")));
    CHECK(figure(metrics, "young_gcs") == near(600'000 * 256.0 / 279'616, 0.015));
    CHECK(figure(metrics, "full_gcs") == 0);
}

TEST_CASE("the tenuring threshold is the age at which survivors pass half a survivor space") {
    Lifetimes lifetimes;
    const SourceId source = lifetimes.add_source(64);
    YoungGeneration young;
    Space promoted;
    for (int scavenge = 0; scavenge < 4; ++scavenge) {
        young.eden().add(lifetimes.make(source, 100));
        young.scavenge(lifetimes, 15, 1000, promoted);
    }
    CHECK(young.tenuring_threshold(500, 15) == 15);
    CHECK(young.tenuring_threshold(250, 15) == 3);
    CHECK(young.scavenge(lifetimes, 3, 150, promoted).overflowed);
    CHECK(young.survivors() == 150);
    CHECK(promoted.used() == 250);
}

TEST_CASE("what is kept is live: a count, a time, or for ever") {
    for (const auto& [keep, passes] : {std::pair{"3000", 3000}, {R"("2s")", 2000}, {R"("forever")", 10'000}}) {
        const std::string steps = fmt::format(
            R"({{"allocate": "16k", "object_size": "16k", "keep": {}}}, {{"system_gc": true, "every": 10000}})", keep);
        const Scenario kept = scenario("8", "-Xms1g -Xmx1g", load(steps, "11s"));
        for (const Scenario& driver : {kept, exactly(kept)}) {
            CHECK(figure(simulate(driver), "heap_after_full_gc") - 580'000 == near(real(passes * (16 * kib)), 0.01));
        }
    }
}

TEST_CASE("a leak fills nearly all of the heap, and then fails, under every collector") {
    for (const auto& [jdk, collector] : {std::pair{"8", "Serial"},
                                         {"8", "Parallel"},
                                         {"8", "ConcMarkSweep"},
                                         {"8", "G1"},
                                         {"21", "G1"},
                                         {"17", "Z"},
                                         {"25", "Z"},
                                         {"21", "Shenandoah"}}) {
        CAPTURE(std::string(collector));
        const Metrics metrics =
            simulate(scenario(jdk, fmt::format("-XX:+Use{}GC -Xmx256m", collector),
                              load(R"({"allocate": "64k"}, {"allocate": "16k", "keep": "forever"})", "10min")));
        CHECK((metrics.outcome == Outcome::oom_heap || metrics.outcome == Outcome::oom_gc_overhead));
        // Parallel may give up with a third of its young generation in empty survivor spaces.
        CHECK(figure(metrics, "iterations") * 16 * kib == near(0.87 * 256 * mib, 0.14));
    }
}

TEST_CASE("a baseline too large for old spills into a young generation that has grown for it") {
    for (const std::string collector : {"-XX:+UseSerialGC", "-XX:+UseParallelGC"}) {
        const Metrics metrics =
            simulate(scenario("8", collector + " -Xms32m -Xmx426m", R"("baseline": {"heap_live": "340m"},
            "activities": {"a": {"count": 100, "rate": "1/s", "steps": [{"allocate": "10m"}]}})"));
        CHECK(metrics.outcome == Outcome::completed);
        CHECK(figure(metrics, "full_gcs") > 10);
    }
}

TEST_CASE("Serial collects fully when old grows, until JDK 25") {
    const auto first_full_at = [](const char* jdk) {
        const auto pauses = events_of<Pause>(
            scenario(jdk, "-XX:+UseSerialGC -Xms16m -Xmx400m", load(R"({"allocate": "8k", "keep": "forever"})")));
        return std::ranges::find(pauses, Pause::Kind::full, &Pause::kind)->before.old / mib;
    };
    // Real JVMs: 11 MB and 270 MB.
    CHECK(first_full_at("21") < 20);
    CHECK(first_full_at("25") > 250);
}

TEST_CASE("Parallel's policy grows eden to meet its throughput goal") {
    const std::string body = load(R"({"allocate": "512k"}, {"allocate": "8k", "keep": "200ms"})");
    const double adaptive = figure(simulate(scenario("8", "-Xms32m -Xmx1g", body)), "young_gcs");
    CHECK(figure(simulate(scenario("8", "-Xms32m -Xmx1g -XX:-UseAdaptiveSizePolicy", body)), "young_gcs") >
          5 * adaptive);
}

TEST_CASE("CMS starts at its occupancy, and fails over to a full collection if that is too late") {
    const auto with = [](int percent, const char* keep) {
        return scenario("8",
                        fmt::format("-XX:+UseConcMarkSweepGC -Xms512m -Xmx512m -XX:+UseCMSInitiatingOccupancyOnly "
                                    "-XX:CMSInitiatingOccupancyFraction={}",
                                    percent),
                        load(fmt::format(R"({{"allocate": "64k"}}, {{"allocate": "32k", "keep": "{}"}})", keep)));
    };
    const auto pauses = events_of<Pause>(with(50, "3s"));
    const Pause& first = *std::ranges::find(pauses, true, &Pause::starts_cycle);
    CHECK(ratio(first.before.old, first.before.committed - first.before.young_capacity) > 0.5);
    CHECK(figure(simulate(with(50, "3s")), "full_gcs") == 0);
    CHECK(figure(simulate(with(99, "10500ms")), "full_gcs") > 0);
}

TEST_CASE("G1 marks and then collects old regions without a full collection") {
    const Scenario sessions = scenario("8", "-XX:+UseG1GC -Xms128m -Xmx128m",
                                       load(R"({"allocate": "256k"}, {"allocate": "32k", "keep": "1s"})"));
    CHECK(figure(simulate(sessions), "concurrent_cycles") > 5);
    CHECK(figure(simulate(sessions), "full_gcs") == 0);
    CHECK(causes_of(sessions, Pause::Kind::mixed) != "");
}

TEST_CASE("an object of more than half a region is humongous, and wastes the rest of its regions") {
    const auto kept = [](const char* size) {
        const std::string step = fmt::format(R"({{"allocate": "{0}", "object_size": "{0}", "keep": "forever"}})", size);
        return figure(simulate(scenario("8", "-XX:+UseG1GC -Xms256m -Xmx256m", load(step))), "iterations");
    };
    CHECK(kept("520k") == near(255, 0.01));
    CHECK(kept("1100k") == near(127, 0.01));
    CHECK(kept("128k") > 1900);
}

TEST_CASE("System.gc() obeys its flags") {
    const auto run = [](const std::string& flags) {
        return simulate(scenario("8", "-XX:+UseG1GC " + flags, load(R"({"system_gc": true, "every": 7000})")));
    };
    CHECK(figure(run(""), "full_gcs") == 8);
    CHECK(figure(run("-XX:+DisableExplicitGC"), "pause_total_s") == 0);
    CHECK(figure(run("-XX:+ExplicitGCInvokesConcurrent"), "concurrent_cycles") == 8);
}

TEST_CASE("ZGC stalls allocations when the application outruns it") {
    const auto stalled = [](const char* heap) {
        const std::string body =
            load(R"({"allocate": "1m"}, {"allocate": "64k", "object_size": 64, "keep": 1500})", "20s");
        return figure(simulate(scenario("17", std::string("-XX:+UseZGC -Xmx") + heap, body)), "stall_total_s");
    };
    CHECK(stalled("160m") > 1);
    CHECK(stalled("4g") == 0);
}

}  // namespace jvmsim::testing
