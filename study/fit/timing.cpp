#include "study/fit/timing.hpp"

namespace jvmsim::fit {
namespace {

/// In such a log the pauses follow each other at once. The application is given 20 times as long.
void make_up_times(History& history) {
    constexpr double stretch = 20;
    history.totals.time *= stretch;
    const auto retime = [](auto& thinned, auto time) {
        auto samples = thinned.samples();
        thinned = {};
        for (auto& sample : samples) {
            sample.*time *= stretch;
            thinned.add(sample);
        }
    };
    retime(history.earlier, &Totals::time);
    retime(history.floors, &Floor::time);
    retime(history.classes, &ClassSample::time);
    retime(history.class_floors, &ClassSample::time);
    history.last_classes.time *= stretch;
    for (double& time : history.first_thresholds) time *= stretch;
    for (Occasions* occasions : {&history.requests, &history.code_collections, &history.thresholds}) {
        occasions->first *= stretch;
        occasions->last *= stretch;
        retime(occasions->counts, &Point::x);
    }
}

}  // namespace

void complete_times(History& history) {
    if (!history.jvm.timed) make_up_times(history);
    Totals& totals = history.totals;
    totals.time = std::max(totals.time, 1e-3);
    const std::optional<gclog::Picture>& at_exit = history.jvm.at_exit;
    if (!at_exit) return;
    const Bytes used =
        at_exit->heap.after != gclog::untold ? at_exit->heap.after : at_exit->young.after + at_exit->old.after;
    const double rest = real(std::max<Bytes>(used - history.last_used, 0));
    if (!history.jvm.unified) {
        // The summary at exit has no time, so the rate of the log's second half goes on.
        const Curve allocation = allocation_of(history);
        const double rate = (totals.allocated - allocation.at(totals.time / 2)) / (totals.time / 2);
        totals.time += rate > 0 ? std::min(rest / rate, totals.time) : 1;
    }
    totals.allocated += rest;
}

Curve allocation_of(const History& history) {
    Curve curve;
    for (const Totals& totals : history.all_totals()) curve.add(totals.time, totals.allocated);
    return curve;
}

}  // namespace jvmsim::fit
