// What keeps a loader alive, and what a search along a chain of them costs.

#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

/// Twenty redeploys of 100 classes, each followed by System.gc().
Metrics redeploys(const std::string& strength, const std::string& more_steps = "", const std::string& flags = "") {
    return simulate(scenario("8", "-XX:+UseSerialGC -Xmx256m " + flags,
                             fmt::format(R"("pins": {{"driver": {{"strength": "{}"}}}}, "classes": {{"c": {{}}}},
        "activities": {{"deploys": {{"count": 20, "rate": "1/min", "steps": [
            {{"define": "c", "loader": "new", "count": 100, "keep": 1, "pin": "driver"}}, {} {{"system_gc": true}}]}}}})",
                                         strength, more_steps)));
}

Metrics searches(const std::string& loaders, const std::string& step, const std::string& rate = "100/s") {
    return simulate(scenario("8", "-XX:+UseSerialGC -Xmx256m",
                             fmt::format(R"("loaders": {{{}}}, "activities": {{"a": {{
        "count": 10000, "rate": "{}", "steps": [{{"find_class": "web", {}}}, {{"system_gc": true, "every": 10000}}]}}}})",
                                         loaders, rate, step)));
}

/// The classes that each concurrent cycle unloads, when every young collection promotes all and starts one.
std::vector<Count> unloaded_by_cycles(const std::string& collector) {
    const Scenario promoting =
        scenario("8", collector + " -Xms256m -Xmx256m -XX:MaxTenuringThreshold=0 -XX:+ExplicitGCInvokesConcurrent",
                 R"("duration": "35s", "classes": {"c": {}}, "activities": {
            "once": {"count": 1, "steps": [{"define": "c", "loader": "new", "count": 500}]},
            "cycles": {"start": "1s", "rate": "6/min", "steps": [{"system_gc": true}]}})");
    Recorder<Pause> pauses;
    Recorder<ClassesUnloaded> unloads;
    simulate(promoting, {&pauses, &unloads});
    std::vector<Count> by_cycle(
        static_cast<std::size_t>(std::ranges::count(pauses.events, true, &Pause::starts_cycle)));
    for (std::size_t i = 0; i < unloads.events.size(); ++i)
        by_cycle.at(static_cast<std::size_t>(unloads.spans[i].from / 10s)) += unloads.events[i].classes;
    return by_cycle;
}

}  // namespace

TEST_CASE("a strong pin keeps every loader, until it is released") {
    CHECK(figure(redeploys("strong"), "classes_unloaded") == 0);
    CHECK(figure(redeploys("strong", R"({"release": "driver", "every": 10},)"), "classes_unloaded") == 1900);
}

TEST_CASE("a soft pin lets go after the idle time that the free heap allows") {
    // At 1,000 ms for each of some 250 free megabytes, the last five or so deploys are too recent.
    CHECK(figure(redeploys("soft"), "classes_unloaded") == near(1400, 0.1));
    CHECK(figure(redeploys("soft", "", "-XX:SoftRefLRUPolicyMSPerMB=100000"), "classes_unloaded") == 0);
}

TEST_CASE("a loader that the last young collection moved outlives a concurrent cycle") {
    for (const std::string collector : {"-XX:+UseG1GC", "-XX:+UseConcMarkSweepGC"}) {
        CAPTURE(std::string(collector));
        CHECK(unloaded_by_cycles(collector) == std::vector<Count>{0, 500, 0, 0});
    }
}

TEST_CASE("a miss visits every loader of the chain, and a child-first loader misses even what its parent has") {
    const std::string parent_first = R"("shared": {}, "web": {"parent": "shared"})";
    const std::string child_first = R"("shared": {}, "web": {"parent": "shared", "child_first": true})";
    CHECK(figure(searches(parent_first, R"("names": 5)"), "loader_misses") == 20'000);
    CHECK(figure(searches(parent_first, R"("names": 5, "found_in": "shared")"), "loader_misses") == 0);
    CHECK(figure(searches(child_first, R"("names": 5, "found_in": "shared")"), "loader_misses") == 10'000);
    CHECK(figure(searches(parent_first, R"("names": 5, "cache": 100)"), "loader_misses") == 10);
}

TEST_CASE("each new name leaves a lock in every parallel-capable loader that was asked") {
    const auto retained = [](const std::string& loaders, const std::string& names) {
        return figure(searches(loaders, "\"names\": " + names), "heap_after_full_gc");
    };
    const std::string one = R"("web": {})";
    const std::string two = R"("shared": {}, "web": {"parent": "shared"})";
    const double with_one = retained(one, R"("unique")");
    CHECK(with_one > retained(one, "1") + 10'000 * 100);
    const double for_a_loader = retained(two, R"("unique")") - with_one;
    CHECK(for_a_loader == near(10'000 * 54, 0.1));
    CHECK(retained(R"("web": {"parallel_capable": false})", R"("unique")") == near(with_one - for_a_loader, 0.02));
}

TEST_CASE("closed jars reopen once in each period that has a search") {
    const std::string tomcat = R"("web": {"preset": "tomcat8.5", "jars": 30})";
    CHECK(figure(searches(tomcat, R"("names": 5)"), "jar_opens") == near(10 * 30, 0.11));
    CHECK(figure(searches(tomcat, R"("names": 5)", "1/min"), "jar_opens") == near(10000 * 30, 0.001));
}

}  // namespace jvmsim::testing
