// Do the books balance, whatever the scenario?

#include "models/flags/launch.hpp"
#include "models/heap/space.hpp"
#include "sim/overloaded.hpp"
#include "tests/random_scenario.hpp"

namespace jvmsim::testing {
namespace {

class Auditor final : public Observer {
public:
    explicit Auditor(const Scenario& scenario) : flags_(launch(scenario.jvm).flags) {}

    void on(Span when, const Event& event) override {
        require(when.from <= when.to && when.from >= 0ns, "time runs forwards");
        std::visit(
            Overloaded{
                [&](const RunStarted& started) { classes_ = started.metaspace.classes; },
                [&](const ClassesLoaded& loaded) {
                    classes_ += loaded.classes;
                    audit(loaded.metaspace);
                },
                [&](const ClassesUnloaded& unloaded) {
                    classes_ -= unloaded.classes;
                    audit(unloaded.metaspace);
                },
                [&](const Pause& pause) {
                    require(when.from >= world_resumed_, "pauses do not overlap");
                    world_resumed_ = when.to;
                    require(pause.kind != Pause::Kind::full || pause.after.used() <= pause.before.used(),
                            "compaction adds nothing");
                    audit(pause.before);
                    audit(pause.after);
                },
                [&](const ProcessSize& process) {
                    require(process.heap >= 0 && process.code_cache >= 0 && process.stacks >= 0 && process.other >= 0,
                            "no part of the process is negative");
                    require(process.heap <= flags_.integer("MaxHeapSize"), "resident heap <= Xmx");
                    over_limit_ = over_limit_ || process.total() > process.limit;
                },
                [&](const RunEnded& ended) {
                    audit(ended.heap);
                    require(over_limit_ == (ended.outcome == Outcome::container_killed),
                            "killed if and only if over the limit");
                },
                [](const auto&) {},
            },
            event);
    }

    std::string broken;

private:
    void require(bool holds, const char* identity) {
        if (!holds && broken.empty()) broken = identity;
    }

    void audit(const MetaspaceUsage& usage) {
        require(usage.classes == classes_, "classes = baseline + loaded - unloaded");
        require(0 <= usage.class_space_used && usage.class_space_used <= usage.used, "class space is part of used");
        require(usage.used <= usage.committed, "used <= committed");
        require(usage.committed <= usage.reserved, "committed <= reserved");
        require(usage.committed <= usage.high_water_mark, "committed <= the mark");
        require(usage.committed <= flags_.integer("MaxMetaspaceSize"), "committed <= the cap");
    }

    void audit(const HeapUsage& usage) {
        require(usage.young >= 0 && usage.old >= 0, "no generation is negative");
        require(usage.used() <= usage.committed, "heap used <= committed");
        require(usage.committed <= flags_.integer("MaxHeapSize"), "heap committed <= Xmx");
    }

    FlagValues flags_;
    Count classes_ = 0;
    bool over_limit_ = false;
    Duration world_resumed_{};
};

double iterations_due(const Scenario& scenario) {
    double due = 0;
    for (const Activity& activity : scenario.activities) {
        const double mean = activity.rate ? activity.rate->total_by(scenario.duration - activity.start) : 0;
        due += activity.rate ? mean + 1 + (activity.poisson ? 6 * std::sqrt(mean) : 0) : real(activity.count);
    }
    return due;
}

}  // namespace

TEST_CASE("random scenarios keep the accounting identities, under both drivers") {
    const std::uint64_t tried = seeds(150);
    for (std::uint64_t seed = 1; seed <= tried; ++seed) {
        const std::string text = RandomScenario(seed).anything();
        CAPTURE(seed);
        CAPTURE(text);
        const Scenario drawn = ScenarioFile("random", text).scenario({.exact = seed % 3 == 0});
        Auditor auditor(drawn);
        const Metrics metrics = simulate(drawn, {&auditor});
        CHECK(auditor.broken == "");
        CHECK(metrics.outcome != Outcome::vm_refused);
        CHECK(figure(metrics, "elapsed_s") <= 3.000001);
        CHECK(figure(metrics, "iterations") + figure(metrics, "failed_iterations") + figure(metrics, "timeouts") <=
              iterations_due(drawn));
        CHECK(std::ranges::all_of(metrics.values, [](auto value) { return value.value_or(0) >= 0; }));
        CHECK(figure(metrics, "gc_overhead") <= 1.000001);
        CHECK(figure(metrics, "cpu_s") <= 1.05 * drawn.jvm.cpus * figure(metrics, "elapsed_s") + 0.05);
    }
}

TEST_CASE("moving part of a space loses no byte and no life") {
    Random random(3, 3);
    Lifetimes lifetimes;
    for (int source = 0; source < 3; ++source) lifetimes.add_source(64);
    Space from;
    Space to;
    for (int round = 0; round < 500; ++round) {
        const SourceId source = random() % 3;
        from.add(lifetimes.make(source, static_cast<Bytes>(random() % 5000)));
        lifetimes.die(source, {0, lifetimes.made(source) / 2});
        const Bytes wanted = std::min(static_cast<Bytes>(random() % 3000), from.used());
        const Bytes before = to.used();
        from.move_to(to, wanted);
        REQUIRE(to.used() - before == wanted);
        to.sweep(lifetimes);
        REQUIRE(from.live(lifetimes).bytes + to.used() ==
                lifetimes.live(SourceId{0}) + lifetimes.live(SourceId{1}) + lifetimes.live(SourceId{2}));
    }
}

}  // namespace jvmsim::testing
