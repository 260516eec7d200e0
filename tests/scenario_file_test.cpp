// Are files read as people write them, and bad ones refused with the place and the cause?

#include "study/built_ins.hpp"
#include "study/check.hpp"
#include "study/quantities.hpp"
#include "tests/random_scenario.hpp"

namespace jvmsim::testing {
namespace {

std::string file_with(const std::string& step, const std::string& more = "") {
    return fmt::format(
        "{{\n  \"jvm\": {{\"jdk\": 8}}, \"duration\": \"10s\", {}\n  \"activities\": {{\"a\": {{\"rate\": \"100/s\", "
        "\"steps\": [\n    {}]}}}}\n}}",
        more, step);
}

std::string refusal_of(const std::string& text) {
    return complaint([&] {
        const ScenarioFile file("f.json", text);
        (void)file.scenario();
        read_expectations(file);
    });
}

bool holds(const std::string& claims, const std::string& more = "") {
    const CheckedFile result = check(ScenarioFile("f", file_with(R"({"allocate": "1m", "keep": "forever"})",
                                                                 fmt::format(R"({} "expect": [{}],)", more, claims))),
                                     {});
    REQUIRE_FALSE(result.claims.empty());
    return std::ranges::all_of(result.claims, &CheckedClaim::holds);
}

}  // namespace

TEST_CASE("quantities are read as people type them") {
    for (const char* size : {"1536m", "1536M", "1536 MB", "1.5g", "1,536 MiB", "1 536m", "1536Mi", "1610612736"})
        CHECK(parse_size(size) == 1536 * mib);
    for (const char* time : {"90s", "90 sec", "1.5min", "1min30s", "90,000ms"}) CHECK(parse_time(time) == 90s);
    for (const char* rate : {"2000/s", "2,000/s", "2000 per second", "2000 req/s", "2000 RPS", "120000/min"})
        CHECK(parse_rate(rate) == 2000);
    CHECK(complaint([] { parse_time("5m"); }) == "\"5m\" could be minutes or milliseconds; write min or ms");
    CHECK(complaint([] { parse_size("1 5g"); }) == "\"1 5g\" has two numbers in a row");
    CHECK(complaint([] { parse_size("1,5g"); }) == "\"1,5g\" has a decimal comma; write a point");
}

TEST_CASE("a byte-order mark, CRLF, comments and trailing commas change nothing") {
    const std::string saved =
        "\xEF\xBB\xBF// mine, }\r\n{\"jvm\": {\"jdk\": \"1.8\",},\r\n\"duration\": \"10 s\", /* ,] */ \"title\": "
        "\"a,}\","
        "\"activities\": {\"a\": {\"rate\": \"100/s\", \"steps\": [{\"allocate\": \"1 MB\"},]}}}";
    CHECK(ScenarioFile("f", saved).title() == "a,}");
    CHECK(simulate(ScenarioFile("f", saved).scenario()).values ==
          simulate(ScenarioFile("f", file_with(R"({"allocate": "1m"})")).scenario()).values);
}

TEST_CASE("an error names the file, the place, the cause and the nearest valid spelling") {
    CHECK(refusal_of(file_with(R"({"alocate": "1k"})")) ==
          R"(f.json:4:6: activities.a.steps[0].alocate: unknown key "alocate"; did you mean "allocate"?)");
    CHECK(refusal_of(file_with(R"({"sleep": "1s", "sleep": "2s"})")) ==
          R"(f.json:4:21: activities.a.steps[0].sleep: the key "sleep" is repeated)");
    for (const auto& [text, part] : {
             std::pair{file_with(R"({"define": "scrpt"})", R"("classes": {"script": {}},)"),
                       R"(did you mean "script"?)"},
             {file_with(R"({"compute": 5})"), "needs a unit of time"},
             {file_with(R"({"compute": "1ms", "sleep": "1ms"})"), "a step does one thing"},
             {file_with(R"({"compute": "1ms", "keep": 3})"), R"(unknown key "keep")"},
             {file_with(R"({"sleep": "${wiat}"})", R"("parameters": {"wait": "1s"},)"), R"(did you mean "wait"?)"},
             {file_with(R"({"sleep": "1s", "chance": 2})"), "not between 0 and 1"},
             {file_with("", R"("variants": {"v": {"set": {"x": 1}}},)"), R"(variants.v.set.x: unknown key "x")"},
             {file_with("", R"("variants": {"v": {"remove_flags": "-Xmn"}},)"), "no flag \"NewSize\" to remove"},
             {file_with("", R"("expect": ["ful_gcs == 0"],)"),
              R"(expect[0]: unknown metric "ful_gcs"; did you mean "full_gcs"?)"},
             {file_with("", R"("expect": ["bsae.full_gcs == 0"],)"), R"(did you mean "base"?)"},
             {file_with("", R"("expect": ["pause_max_s < 5m"],)"), "a time and a size"},
             {file_with("", R"("expect": ["1 < 2"],)"), "checks nothing"},
             {file_with("", R"("format": 2,)"), "needs a newer one"},
             {file_with("{"), "f.json:4:6: not valid JSON"},
             {R"({"jvm": {"jdk": 8}, "activities": {"a": {"steps": [{"sleep": "1s"}]}}})", "would never end"},
             {std::string(200, '['), "nested more than"},
         }) {
        CHECK_MESSAGE(refusal_of(text).find(part) != std::string::npos, refusal_of(text));
    }
}

TEST_CASE("parameters keep their type, and variants and the command line set them in that order") {
    const ScenarioFile file(
        "f",
        R"({"jvm": {"jdk": 8, "flags": "-Xmx${heap} -Xmn64m"}, "parameters": {"heap": "1g", "steps": [{"sleep": "1s"}], "n": 3},
        "activities": {"a": {"count": "${n}", "steps": "${steps}"}},
        "variants": {"v": {"set": {"n": 5, "heap": "2g"}, "remove_flags": ["-Xmn"], "flags": "-Xms1g", "jdk": 17}}})");
    CHECK(figure(simulate(file.scenario()), "elapsed_s") == near(3, 1e-6));
    const Scenario changed = file.scenario({.variant = "v", .flags = {"-Xms2g"}, .set = {{"n", "7"}}});
    CHECK(changed.activities[0].count == 7);
    CHECK(changed.jvm.jdk.feature == 17);
    CHECK(changed.jvm.flags == std::vector<std::vector<std::string>>{{"-Xmx2g"}, {"-Xms1g"}, {"-Xms2g"}});
}

TEST_CASE("changing, daily and bursty rates bring the right number of iterations") {
    const auto iterations = [](const std::string& activity) {
        return figure(
            simulate(scenario(
                "8", "", fmt::format(R"("duration": "48h", "activities": {{"a": {{{}, "steps": []}}}})", activity))),
            "iterations");
    };
    CHECK(iterations(R"("rate": {"daily": {"low": "10/s", "peak": "30/s", "peak_at": "9h"}})") ==
          near(20 * 172'800, 1e-4));
    CHECK(iterations(R"("rate": {"base": "1/s", "burst": "61/s", "every": "1h", "for": "1min"})") ==
          near(2 * 172'800, 1e-4));
    CHECK(iterations(R"("start": "1h", "rate": [{"at": "0s", "rate": "1/s"}, {"at": "2h", "rate": "0/s"}])") ==
          near(3600, 1e-3));
}

TEST_CASE("expectations compare with arithmetic, units and windows") {
    CHECK(holds(
        R"("iterations == 1,000", "2 * (iterations - 400) / 3 == 400", "elapsed_s == 10000ms", "900 < iterations[1s..] + 1 <= 902")"));
    CHECK(holds(R"("heap_allocated within 5% of 1000 MB", "gc_overhead < 50%", "outcome == completed")"));
    CHECK_FALSE(holds(R"("iterations != 1000")"));
    CHECK_FALSE(holds(R"("iterations within 5% of 1100")"));
}

TEST_CASE("an expectation fails on null, and on an outcome that nobody expects") {
    CHECK_FALSE(holds(R"("full_gcs[20s..30s] == 0")"));
    const std::string small = R"("variants": {"too-small": {"flags": "-XX:+UseSerialGC -Xmx64m"}},)";
    CHECK_FALSE(holds(R"("too-small.iterations < 100")", small));
    CHECK(holds(R"("too-small.iterations < 100", "too-small.outcome == oom_heap")", small));
}

TEST_CASE("a damaged file is read or refused, and nothing worse") {
    Random random(5, 5);
    const std::uint64_t tried = seeds(1500);
    std::uint64_t refused = 0;
    for (std::uint64_t round = 0; round < tried; ++round) {
        std::string text(built_ins()[random() % built_ins().size()].text);
        const std::size_t at = random() % text.size();
        text.replace(at, random() % 4, text.substr(random() % text.size(), random() % 6));
        refused += refusal_of(text) != "no complaint" ? 1U : 0U;
    }
    CHECK(refused > tried / 4);
}

}  // namespace jvmsim::testing
