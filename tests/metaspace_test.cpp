// Do Metaspace, its mark and class unloading follow HotSpot's rules? Figures are from real JVMs.

#include "models/metaspace/high_water_mark.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

constexpr HighWaterMark::Rules jdk8_rules{21'807'104, unlimited, 339'968, 5'451'776, 0.4, 0.7, 4 * kib};

std::string loaders(Count count, const std::string& keep, const std::string& more_steps = "") {
    return fmt::format(R"("classes": {{"c": {{}}}}, "activities": {{"a": {{"count": {}, "rate": "5000/s",
        "steps": [{{"define": "c", "loader": "new", "keep": {}}}{}]}}}})",
                       count, keep, more_steps);
}

Bytes growth(const Scenario& scenario, Bytes MetaspaceUsage::* figure) {
    return events_of<RunEnded>(scenario).front().metaspace.*figure -
           events_of<RunStarted>(scenario).front().metaspace.*figure;
}

}  // namespace

TEST_CASE("with nothing unloaded, the mark climbs as on a real JVM") {
    HighWaterMark mark(jdk8_rules, 0);
    for (const Bytes expected : {35'496, 59'160, 98'600}) {
        mark.resize_after_collection(mark.value());
        CHECK(mark.value() == expected * kib);
    }
}

TEST_CASE("the mark shrinks by 0, 10, 40 and then 100 percent of its excess") {
    HighWaterMark mark(jdk8_rules, 200 * mib);
    for (const double expected : {200.0, 190.0, 154.0, 100.0}) {
        mark.resize_after_collection(30 * mib);
        CHECK(ratio(mark.value(), mib) == near(expected, 0.001));
    }
}

TEST_CASE("the mark expands by a small or a large step, and never past the cap") {
    HighWaterMark::Rules capped = jdk8_rules;
    capped.cap = capped.first + 6 * mib;
    HighWaterMark mark(capped, 0);
    mark.expand_for(4 * kib, 0);
    CHECK(mark.value() == capped.first + capped.small_step);
    mark.expand_for(mib, 0);
    CHECK(mark.value() == capped.first + capped.small_step + capped.large_step);
    CHECK_FALSE(mark.expand_for(mib, 0).has_value());
}

TEST_CASE("a loader with one empty class commits 6 KB and uses under 1 KB") {
    for (const char* jdk : {"8", "11", "17", "25"}) {
        CAPTURE(std::string(jdk));
        const Scenario kept = scenario(jdk, "-XX:MetaspaceSize=1g", loaders(20'000, R"("forever")"));
        CHECK(ratio(growth(kept, &MetaspaceUsage::committed), 20'000) == near(6144, 0.01));
        CHECK(ratio(growth(kept, &MetaspaceUsage::used), 20'000) == near(880, 0.06));
    }
}

TEST_CASE("after unloading, JDK 8 keeps its class space and the elastic Metaspace gives nearly all back") {
    const std::string body = loaders(10'000, "0", R"(, {"system_gc": true, "every": 10000})");
    CHECK(growth(scenario("8", "-XX:MetaspaceSize=1g", body), &MetaspaceUsage::committed) > 10'000 * (2 * kib));
    CHECK(growth(scenario("17", "-XX:MetaspaceSize=1g", body), &MetaspaceUsage::committed) < 256 * kib);
}

TEST_CASE("a full Metaspace climbs the ladder to the error") {
    const Scenario leak = scenario("8", "-XX:+UseSerialGC -XX:MetaspaceSize=32m -XX:MaxMetaspaceSize=32m",
                                   loaders(100'000, R"("forever")"));
    // The first frees a loader left by start-up, whose chunks serve one more class.
    CHECK(causes_of(leak, Pause::Kind::full) == "Metadata GC Threshold, Metadata GC Threshold, Last ditch collection");
    const std::vector<OutOfMemory> errors = events_of<OutOfMemory>(leak);
    REQUIRE(errors.size() == 1);
    CHECK(errors[0].error == Outcome::oom_metaspace);
    CHECK(errors[0].holder == R"(GC roots -> what activity "a" keeps -> the loaders of "c")");
    CHECK(errors[0].metaspace.used < errors[0].metaspace.committed / 3);
}

TEST_CASE("JDK 7 has PermGen instead") {
    CHECK(simulate(scenario("7", "-XX:MaxPermSize=24m", loaders(100'000, R"("forever")"))).outcome ==
          Outcome::oom_permgen);
}

TEST_CASE("each collector unloads by its own rule") {
    const auto run = [](const char* jdk, const std::string& flags) {
        return simulate(scenario(jdk, flags + " -Xms256m -Xmx256m", loaders(60'000, "0", R"(, {"allocate": "32k"})")));
    };
    const Metrics young_only = run("8", "-XX:+UseParallelGC -XX:MetaspaceSize=1g");
    CHECK(figure(young_only, "young_gcs") > 10);
    CHECK(figure(young_only, "classes_unloaded") == 0);
    for (const char* concurrent : {"-XX:+UseG1GC", "-XX:+UseConcMarkSweepGC"}) {
        const Metrics metrics = run("8", concurrent);
        CHECK(figure(metrics, "full_gcs") == 0);
        CHECK(figure(metrics, "classes_unloaded") > 10'000);
    }
    CHECK(figure(run("8u25", "-XX:+UseG1GC"), "full_gcs") > 5);
    CHECK(figure(run("8", "-XX:+UseConcMarkSweepGC -XX:-CMSClassUnloadingEnabled"), "full_gcs") > 5);
    CHECK(figure(run("8", "-XX:+UseSerialGC -Xnoclassgc"), "classes_unloaded") == 0);
    CHECK(figure(run("11", "-XX:+UnlockExperimentalVMOptions -XX:+UseZGC"), "classes_unloaded") == 0);
    CHECK(figure(run("17", "-XX:+UseZGC"), "classes_unloaded") > 10'000);
}

TEST_CASE("anonymous classes take 2 KB each and die one by one; a class given by size uses that size") {
    const Scenario anonymous =
        scenario("8", "-XX:MetaspaceSize=1g", R"("classes": {"c": {}}, "activities": {"a": {"count": 5000,
        "steps": [{"define": "c", "loader": "anonymous", "count": 4, "keep": 1000}, {"system_gc": true, "every": 5000}]}})");
    CHECK(figure(simulate(anonymous), "classes_unloaded") == 16'000);
    CHECK(figure(simulate(anonymous), "metaspace_peak_committed") == near(real(4'980'736 + 20'000 * (2 * kib)), 0.02));
    const Scenario sized = scenario(
        "17", "",
        R"("classes": {"c": {"size": "5k"}}, "activities": {"a": {"count": 3000, "steps": [{"define": "c"}]}})");
    CHECK(growth(sized, &MetaspaceUsage::used) == 3000 * (5 * kib));
}

TEST_CASE("a change of JDK converts the baseline") {
    Scenario service =
        scenario("8", "", R"("baseline": {"classes": 10488, "metaspace_used": "60m"}, )" + loaders(1, "0"));
    CHECK(events_of<RunStarted>(service).front().metaspace.used == 60 * mib);
    service.jvm.jdk = {17};
    const MetaspaceUsage shared = events_of<RunStarted>(service).front().metaspace;
    CHECK(shared.classes == 10'780);
    CHECK(ratio(shared.used, mib) == near(57.8, 0.01));
}

}  // namespace jvmsim::testing
