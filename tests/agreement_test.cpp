// Does the model still agree with what real JVMs did? docs/accuracy.md lists the cases that do not.

#include "tests/support.hpp"
#include "tools/scorecard.hpp"

namespace jvmsim::testing {
namespace {

/// The numbers of cases that agree today. Raise them when the model improves.
struct Floor {
    const char* set;
    Count counts;
    Count times;
};

constexpr std::array floors{Floor{"reference", 115, 126}, Floor{"training", 62, 70}, Floor{"held-out", 37, 32},
                            Floor{"mechanisms", 31, 26}};

std::vector<MeasuredCase> read_set(const std::string& name) {
    return read_cases(fmt::format("{}/measurements/{}.jsonl", JVMSIM_ROOT, name));
}

void check_all(const std::string& set, std::span<const Tolerance> tolerances) {
    const std::vector<MeasuredCase> cases = read_set(set);
    REQUIRE(!cases.empty());
    for (const MeasuredCase& each : cases) {
        for (const Agreement& found : agreements(simulate(each.scenario), each.runs, tolerances)) {
            CHECK_MESSAGE(found.agrees, fmt::format("{}: {} is {}, real {}", each.name, metric_table[found.metric].name,
                                                    found.predicted.value_or(-1), found.middle()));
        }
    }
}

}  // namespace

TEST_CASE("every outcome agrees, and no fewer counts and times than before") {
    for (const Floor& floor : floors) {
        CAPTURE(std::string(floor.set));
        const std::vector<MeasuredCase> cases = read_set(floor.set);
        const Scorecard card(cases);
        CHECK(card.count(&Scorecard::Entry::outcome) == std::ssize(cases));
        CHECK(card.count(&Scorecard::Entry::counts) >= floor.counts);
        CHECK(card.count(&Scorecard::Entry::times) >= floor.times);
    }
}

TEST_CASE("classes, accessors and loaders have their real sizes on every JDK") {
    check_all("probes", std::array<Tolerance, 2>{
                            {{"metaspace_peak_used", 0.05, 0x1p19}, {"metaspace_peak_committed", 0.05, 0x1p19}}});
}

TEST_CASE("the process has its real size") {
    check_all("process", std::array<Tolerance, 1>{{{"process_peak", 0.15, 0}}});
}

}  // namespace jvmsim::testing
