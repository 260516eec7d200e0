#include "models/snapshot.hpp"

#include "models/workload/driver.hpp"

namespace jvmsim {

Snapshot run_to(const Scenario& scenario, Duration time, std::vector<Observer*> observers, const LevelSink& levels) {
    const Launch launched = launch(scenario.jvm);
    if (launched.refusal) return {};
    Jvm jvm(scenario, launched, std::move(observers));
    Snapshot snapshot;
    if (jvm.start()) {
        drive_to(scenario, jvm, time, levels, snapshot);
    } else {
        snapshot.loaders = jvm.loader_graph().states();
    }
    snapshot.time = jvm.timeline().now();
    snapshot.outcome = jvm.memory().error;
    snapshot.heap = jvm.collector().usage();
    snapshot.metaspace = jvm.memory().metaspace.usage();

    // A growing pool has not made all its threads yet.
    std::vector<Count> surplus;
    surplus.reserve(scenario.activities.size());
    for (const Activity& activity : scenario.activities)
        surplus.push_back(activity.threads - jvm.footprint().threads(surplus.size()));
    std::erase_if(snapshot.threads,
                  [&](const ThreadState& thread) { return thread.step == nullptr && surplus[thread.activity]-- > 0; });
    std::ranges::stable_sort(snapshot.threads, {}, &ThreadState::activity);
    return snapshot;
}

}  // namespace jvmsim
