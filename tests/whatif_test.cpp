// Advice against real JVMs, and tune against dense grids.

#include "apps/native/parallel.hpp"
#include "notebooks-export/checks.hpp"
#include "tests/support.hpp"
#include "tools/recorded_advice.hpp"
#include "tools/tune_against_grid.hpp"

using namespace jvmsim;

TEST_CASE("real JVMs bear out each claim of the advice that they were run on") {
    const RecordedAdvice real(JVMSIM_ROOT "/measurements/advice.jsonl");
    for (const ScenarioFile& file : scenarios_at("advice")) {
        int judged = 0;
        for (const Claim& claim : read_expectations(file)) {
            const std::optional<Expectation::Verdict> verdict = real.judge(file, claim);
            if (!verdict) continue;
            ++judged;
            CHECK_MESSAGE(verdict->holds, file.name(), ", ", claim.platform.name(), ": ", claim.text(), ": ",
                          verdict->detail);
        }
        CHECK_MESSAGE(judged > 0, file.name());
    }
}

TEST_CASE("the page on advice has today's verdicts and reasons") {
    const std::string page = read_text(JVMSIM_ROOT "/docs/advice.md");
    for (const auto write : {table_of_advice, reasons_for_advice})
        CHECK_MESSAGE(page.find(write(scenarios_at("advice"))) != std::string::npos, "run build/tools/whatif_tables");
}

TEST_CASE("tune comes within 5% of a dense grid's best point with a tenth of its runs") {
    for (const GridQuestion& question : small_grid_questions()) {
        INFO(question.scenario);
        const TuneResult result = question.tuned(0, on_threads(2));
        const auto [best, points] = question.best_of_grid(result.goal, on_threads(2));
        CHECK(result.met());
        CHECK(result.after.trial.value >= best);
        CHECK(result.after.trial.value <= 1.05 * best);
        CHECK(result.runs <= points / 10);
    }
}
