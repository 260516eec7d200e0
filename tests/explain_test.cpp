#include "study/counters.hpp"
#include "study/explain/answers.hpp"
#include "study/explain/event.hpp"
#include "tests/random_scenario.hpp"

namespace jvmsim::testing {
namespace {

using Rule = Reason::Rule;
using Topic = Answer::Topic;

constexpr const char* sessions = R"("duration": "60s", "activities": {"a": {"rate": "1000/s",
    "steps": [{"allocate": "100k"}, {"allocate": "20k", "keep": "3s"}]}})";

std::string storm(const std::string& load, bool parallel_capable = false) {
    return fmt::format(R"("duration": "20s", "loaders": {{"web": {{"jars": 200, "parallel_capable": {}}}}},
        "methods": {{"rpc": {{"count": 1}}}}, "activities": {{"a": {{"threads": 40, "loader": "web", {}
        "steps": [{{"invoke": "rpc", "steps": [{{"log_exception": "extended"}}]}}]}}}})",
                       parallel_capable, load);
}

std::string all_text(const std::vector<Answer>& answers) {
    std::string text;
    for (const Answer& answer : answers)
        text += fmt::format("{}\n{}\n{}\n", answer.headline, answer.text, fmt::join(answer.paths, "\n"));
    return text;
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

Count blocked_in(const Snapshot& snapshot) { return std::ranges::count(snapshot.threads, true, &ThreadState::blocked); }

TEST_CASE("every Full GC and cycle that the heap asks for carries a rule, whose operands satisfy it") {
    for (const char* jdk : {"8", "11"}) {
        for (const char* collector : {"Serial", "Parallel", "ConcMarkSweep", "G1"}) {
            CAPTURE(jdk);
            CAPTURE(collector);
            int decisions = 0;
            for (const Pause& pause : events_of<Pause>(
                     scenario(jdk, fmt::format("-XX:+Use{}GC -Xms64m -Xmx160m -Xmn30m", collector), sessions))) {
                if (pause.kind != Pause::Kind::full && !pause.starts_cycle) continue;
                ++decisions;
                const auto [rule, value, limit] = pause.reason;
                CHECK(rule != Rule::none);
                if (rule == Rule::promotion_at_risk || rule == Rule::occupancy || rule == Rule::race ||
                    rule == Rule::first_cycle)
                    CHECK(value >= limit);
            }
            CHECK(decisions > 3);
        }
    }
}

TEST_CASE("a collection is explained with the flag's threshold and the run's occupancy") {
    const Scenario cms = scenario("8",
                                  "-XX:+UseConcMarkSweepGC -Xms300m -Xmx300m -Xmn100m "
                                  "-XX:CMSInitiatingOccupancyFraction=60 -XX:+UseCMSInitiatingOccupancyOnly",
                                  sessions);
    CHECK(has(all_text(explain_run(cms, {{Topic::collections}})), "CMSInitiatingOccupancyFraction, 60% or 120 MB"));
    const Scenario g1 =
        scenario("8", "-XX:+UseG1GC -Xms400m -Xmx400m -Xmn50m -XX:InitiatingHeapOccupancyPercent=30", sessions);
    CHECK(has(all_text(explain_run(g1, {{Topic::collections}})), "threshold of 120 MB: 30% of the heap"));
}

TEST_CASE("the mark's explanation does the JVM's own sum") {
    const Launch jvm = launch(scenario("8", "", sessions).jvm);
    CHECK(has(explain({}, MarkMoved{MarkMoved::Rule::too_little_free, 120 * mib, 200 * mib, 120 * mib}, &jvm),
              "120 MB / (1 - 40%) = 200 MB"));
    const std::string fall =
        explain({}, MarkMoved{MarkMoved::Rule::too_much_free, 900 * mib, 700 * mib, 120 * mib}, &jvm);
    CHECK(has(fall, "120 MB / (1 - 70%) = 400 MB"));
    CHECK(has(fall, "this time 40% of 500 MB"));
}

TEST_CASE("asked about a time, it explains the pauses there, with every step of the ladder") {
    const Scenario full = scenario("8", "-XX:MaxMetaspaceSize=32m", R"("duration": "1min", "classes": {"s": {}},
        "activities": {"a": {"rate": "500/s", "steps": [{"define": "s", "loader": "new", "keep": "forever"}]}})");
    const std::vector<Answer> answers = explain_run(full, {{Topic::collections}, 1min});
    REQUIRE(answers.size() >= 5);
    CHECK(answers.back().headline == "OutOfMemoryError: Metaspace");
    CHECK(answers[answers.size() - 2].headline == "Full GC (Last ditch collection)");
    CHECK(has(answers.back().text, "MaxMetaspaceSize (32"));

    Recorder<Pause> pauses;
    const Scenario steady = scenario("8", "-XX:+UseSerialGC -Xms1g -Xmx1g", sessions);
    simulate(steady, {&pauses});
    const std::vector<Answer> one = explain_run(steady, {{Topic::collections}, pauses.spans[4].from - 50ms});
    REQUIRE(one.size() == 1);
    CHECK(one.front().time == pauses.spans[4].from);
    CHECK(explain_run(steady, {{Topic::collections}, std::nullopt, true}).size() == pauses.events.size());
}

TEST_CASE("each holder of a group of loaders has its path and its count, and the rest are dead") {
    const Scenario run = scenario("8", "-XX:+UseSerialGC -XX:MetaspaceSize=256m",
                                  R"("classes": {"s": {}}, "pins": {"cache": {"strength": "soft"}},
        "activities": {"a": {"count": 100, "steps": [{"define": "s", "loader": "new", "keep": 10},
                                                     {"define": "s", "loader": "new", "pin": "cache", "every": 4}]}})");
    const std::string text = all_text(explain_run(run, {{Topic::loaders}}));
    CHECK(has(text, R"(GC roots -> what activity "a" keeps -> the loaders of "s" (10))"));
    CHECK(has(text, R"(GC roots -> soft pin "cache" -> the loaders of "s" (25, softly))"));
    CHECK(has(text,
              "90 are dead: no path leads there. A young collection never unloads: they wait for the next Full GC."));
}

TEST_CASE("a snapshot of exact threads has as many blocked as the run reports at that time, behind one holder") {
    Scenario run = exactly(scenario("8", "", storm(R"("rate": "3000/s", "arrivals": "poisson",)")));
    run.duration = 1s;
    Recorder<ThreadsBlocked> queue;
    simulate(run, {&queue});
    REQUIRE(queue.events.size() > 100);
    for (std::size_t index = 0; index < queue.events.size(); index += queue.events.size() / 7) {
        const Snapshot snapshot = run_to(run, queue.spans[index].from + queue.spans[index].length() / 2);
        CHECK(!snapshot.sampled);
        CHECK(snapshot.threads.size() == 40);
        CHECK(blocked_in(snapshot) == queue.events[index].peak);
        for (const ThreadState& waiter : snapshot.threads) {
            if (!waiter.blocked) continue;
            const auto holds = [&](const ThreadState& thread) {
                return std::count(thread.locks.begin(), thread.locks.end() - (thread.blocked ? 1 : 0),
                                  waiter.locks.back()) > 0;
            };
            CHECK(std::ranges::count_if(snapshot.threads, holds) == 1);
        }
    }
}

TEST_CASE("the mean of sampled dumps is the run's mean number of blocked threads") {
    for (const bool parallel_capable : {false, true}) {
        const Scenario run = scenario("8", "", storm("", parallel_capable), 8);
        Count blocked = 0;
        for (Duration time = 2s; time < 20s; time += 2s) {
            const Snapshot snapshot = run_to(run, time);
            CHECK(snapshot.sampled);
            blocked += blocked_in(snapshot);
        }
        CHECK(real(blocked) / 9 == near(figure(simulate(run), "loader_blocked_s") / 20, 0.1));
        CHECK(has(all_text(explain_run(run, {{Topic::locks}})),
                  parallel_capable ? "holds the lock for one class name" : R"(holds the one lock of loader "web")"));
    }
}

TEST_CASE("counters follow eden between collections, and stand still while the application does") {
    const Scenario run = scenario("8", "-XX:+UseSerialGC -Xms1g -Xmx1g", R"("duration": "30s", "activities": {"a": {
        "rate": [{"at": "0s", "rate": "1000/s"}, {"at": "10s", "rate": "0/s"}, {"at": "20s", "rate": "1000/s"}], "steps": [{"allocate": "10k"}]}})");
    std::vector<Bytes> eden;
    sample_counters(run, 1s, never, [&](const Counters& counters) { eden.push_back(counters.heap.young); });
    REQUIRE(eden.size() == 31);
    CHECK(real(eden[5] - eden[4]) == near(real(10'000 * kib), 0.01));
    CHECK(eden[19] == eden[11]);
    CHECK(real(eden[25] - eden[24]) == near(real(10'000 * kib), 0.01));
}

TEST_CASE("on any scenario, looking inside sees the same run, and every topic is answered") {
    for (std::uint64_t seed = 0; seed < seeds(25); ++seed) {
        const std::string text = RandomScenario(seed).anything();
        CAPTURE(text);
        const Scenario run = ScenarioFile("random", text).scenario();
        if (launch(run.jvm).refusal) continue;
        Recorder<Pause> whole_run;
        const Metrics metrics = simulate(run, {&whole_run});
        const Duration half = from_seconds(figure(metrics, "elapsed_s") / 2);
        Recorder<Pause> part;
        const Snapshot snapshot = run_to(run, half, {&part});
        // The leap that the snapshot cuts short may end in a pause of its own.
        std::erase_if(part.spans, [&](Span when) { return when.from >= half; });
        std::erase_if(whole_run.spans, [&](Span when) { return when.from >= half; });
        CHECK(part.spans == whole_run.spans);
        for (const LoaderState& group : snapshot.loaders) {
            CHECK(group.dead <= group.loaders);
            CHECK(group.used <= group.chunks);
        }
        const std::vector<Answer> answers = explain_run(run, {});
        for (const Topic topic : {Topic::collections, Topic::mark, Topic::loaders, Topic::locks})
            CHECK(std::ranges::count(answers, topic, &Answer::topic) > 0);
        for (const Answer& answer : answers) CHECK((!answer.headline.empty() && answer.text.ends_with('.')));
    }
}

}  // namespace
}  // namespace jvmsim::testing
