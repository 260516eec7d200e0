#include "study/fit/trial.hpp"

#include "models/simulate.hpp"

namespace jvmsim::fit {
namespace {

using gclog::Record;

/// Tells a run's collections to a Historian, as a log's reader would.
class Recorder final : public Observer {
public:
    explicit Recorder(bool shows_survivors) : shows_survivors_(shows_survivors) {}

    void on(Span when, const Event& event) override {
        if (const auto* const pause = std::get_if<Pause>(&event)) {
            Record record{.kind = static_cast<Record::Kind>(pause->kind),
                          .starts_cycle = pause->starts_cycle,
                          .ran_out_of_space = pause->ran_out_of_space,
                          .cause = pause->cause,
                          .start = when.from,
                          .length = when.length(),
                          .heap = {pause->before.used(), pause->after.used()}};
            if (shows_survivors_) record.young = {pause->before.young, pause->after.young};
            allocated_ += std::max<Bytes>(record.heap.before - left_, 0);
            left_ = record.heap.after;
            historian_.on(record, allocated_);
        } else if (const auto* const cycle = std::get_if<CycleEnded>(&event)) {
            left_ = cycle->heap.used();
            historian_.on({.kind = Record::Kind::reclaim, .cause = cycle->cause, .start = when.to}, allocated_);
        } else if (const auto* const end = std::get_if<RunEnded>(&event)) {
            gclog::JvmFacts jvm;
            jvm.span.to = when.to;
            historian_.on_end(jvm);
            historian_.history().totals.allocated = real(end->allocated);
        }
    }

    [[nodiscard]] const Totals& totals() { return historian_.history().totals; }

private:
    bool shows_survivors_;
    Historian historian_;
    Bytes allocated_ = 0;
    Bytes left_ = 0;
};

}  // namespace

Trial try_out(const Draft& draft, double time, bool shows_survivors) {
    Scenario scenario = ScenarioFile("the fitted scenario", draft.text()).scenario();
    if (time < draft.duration) scenario.duration = from_seconds(time);
    scenario.untold_metrics.clear();
    Recorder recorder(shows_survivors);
    const Metrics metrics = simulate(scenario, {&recorder});
    return {metrics, recorder.totals()};
}

}  // namespace jvmsim::fit
