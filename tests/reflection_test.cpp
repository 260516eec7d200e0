// Do inflation, the soft cache and the loader locks behave as on real JVMs?

#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

std::string logged_calls(Count calls, int threads = 1, const std::string& loader = R"({"jars": 300})",
                         Count methods = 1) {
    return fmt::format(
        R"("loaders": {{"web": {}}}, "methods": {{"m": {{"count": {}}}}}, "activities": {{"a": {{"count": {}, "threads": {},
        "loader": "web", "steps": [{{"invoke": "m", "steps": [{{"log_exception": "extended"}}]}}]}}}})",
        loader, methods, calls, threads);
}

}  // namespace

TEST_CASE("which call generates the accessor, and which is the first to show its frame") {
    struct Row {
        const char* flag;
        Count generating_call;
        Count first_frame;
        Count classes;
    };
    for (const Row& row :
         {Row{"", 16, 17, 1}, Row{"-Dsun.reflect.inflationThreshold=0", 1, 2, 2},
          Row{"-Dsun.reflect.noInflation=true", 1, 1, 2}, Row{"-Dsun.reflect.inflationThreshold=700", 701, 702, 1}}) {
        CAPTURE(std::string(row.flag));
        CHECK(figure(simulate(scenario("8", row.flag, logged_calls(row.generating_call - 1))), "accessors_generated") ==
              0);
        CHECK(figure(simulate(scenario("8", row.flag, logged_calls(row.generating_call))), "classes_loaded") ==
              row.classes);
        const Scenario many = scenario("8", row.flag, logged_calls(1000));
        CHECK(figure(simulate(many), "loader_misses") == 1001 - row.first_frame);
        CHECK(figure(simulate(exactly(many)), "loader_misses") == 1001 - row.first_frame);
    }
}

TEST_CASE("no accessor frame appears at the largest threshold, or with method handles") {
    CHECK(figure(simulate(scenario("8", "-Dsun.reflect.inflationThreshold=2147483647", logged_calls(100'000))),
                 "loader_misses") == 0);
    CHECK(figure(simulate(scenario("17", "", logged_calls(1000))), "loader_misses") == 984);
    CHECK(figure(simulate(scenario("21", "", logged_calls(1000))), "loader_misses") == 0);
    CHECK(figure(simulate(scenario("21", "-Djdk.reflect.useDirectMethodHandle=false", logged_calls(1000))),
                 "loader_misses") == 984);
    CHECK(figure(simulate(scenario("25", "-Djdk.reflect.useDirectMethodHandle=false", logged_calls(1000))),
                 "loader_misses") == 0);
    CHECK(figure(simulate(scenario("21", "", logged_calls(127))), "classes_loaded") == 0);
    CHECK(figure(simulate(scenario("21", "", logged_calls(128))), "classes_loaded") == 1);
}

TEST_CASE("sixteen racing threads make sixteen accessors, until the race is closed") {
    const std::string body =
        R"("methods": {"m": {}}, "activities": {"a": {"threads": 16, "count": 100000, "steps": [{"invoke": "m"}]}})";
    CHECK(figure(simulate(scenario("8", "", body)), "accessors_generated") == 16);
    CHECK(figure(simulate(exactly(scenario("11", "", body))), "accessors_generated") == 16);
    CHECK(figure(simulate(scenario("17", "", body)), "accessors_generated") == 1);
}

TEST_CASE("a generated call is far cheaper than a native one") {
    const std::string body =
        R"("methods": {"m": {}}, "activities": {"a": {"count": 100000000, "steps": [{"invoke": "m", "count": 50}]}})";
    CHECK(figure(simulate(scenario("8", "-Dsun.reflect.inflationThreshold=2147483647", body)), "elapsed_s") >
          4 * figure(simulate(scenario("8", "", body)), "elapsed_s"));
}

TEST_CASE("a soft reference survives the first collection after its use, and dies in the second") {
    const auto accessors = [](const char* lookup, const char* flag, int collections) {
        std::string steps = R"({"invoke": "m", "count": 20})";
        for (int i = 0; i < collections; ++i) steps += R"(, {"sleep": "10ms"}, {"system_gc": true})";
        return figure(
            simulate(scenario(
                "8", std::string("-XX:+UseSerialGC ") + flag,
                fmt::format(
                    R"("methods": {{"m": {{"lookup": "{}"}}}}, "activities": {{"a": {{"count": 5, "steps": [{}]}}}})",
                    lookup, steps))),
            "accessors_generated");
    };
    CHECK(accessors("each_call", "-XX:SoftRefLRUPolicyMSPerMB=0", 1) == 1);
    CHECK(accessors("each_call", "-XX:SoftRefLRUPolicyMSPerMB=0", 2) == 5);
    CHECK(accessors("each_call", "", 2) == 1);
    CHECK(accessors("cached", "-XX:SoftRefLRUPolicyMSPerMB=0", 2) == 1);
}

TEST_CASE("one lock serialises every search; a lock for each name only those of the same accessor") {
    const auto run = [](const char* capable, Count methods) {
        return simulate(scenario(
            "8", "",
            logged_calls(200'000, 8, fmt::format(R"({{"jars": 2000, "parallel_capable": {}}})", capable), methods), 8));
    };
    const Metrics one_lock = run("false", 1000);
    CHECK(figure(one_lock, "threads_blocked_peak") == 7);
    CHECK(figure(run("true", 1000), "elapsed_s") < figure(one_lock, "elapsed_s") / 5);
    CHECK(figure(run("true", 1000), "loader_blocked_s") == 0);
    CHECK(figure(run("true", 1), "elapsed_s") == near(figure(one_lock, "elapsed_s"), 0.15));
}

}  // namespace jvmsim::testing
