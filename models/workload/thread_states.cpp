// How both drivers show their threads to a snapshot.

#include "models/workload/leaper.hpp"
#include "models/workload/rig.hpp"

namespace jvmsim {

std::vector<ThreadState> Threads::states() const {
    std::vector<ThreadState> all;
    for (const Thread& thread : threads_) {
        ThreadState& state = all.emplace_back(ThreadState{pools_[thread.pool].crew.activity});
        if (thread.state == State::wants_work || thread.state == State::awaits_arrival) continue;
        // A thread's place moves on when a step begins to take time, unless more of the step is to come.
        const Op& op = program_.ops[thread.units_left > 0 ? thread.op : thread.op - 1];
        state.step = op.step;
        for (const Frame& frame : thread.frames) {
            state.calls.push_back({std::get<Invoke>(program_.ops[frame.op].step->action).group, frame.method});
            if (frame.in_accessor()) state.calls.back().accessor = name_of(frame.op, frame.method);
        }
        if (thread.state != State::searching) continue;
        for (const ClassSearch::Stage& stage : std::span(op.search.stages).first(thread.search_stage)) {
            // One that has its lock goes straight on to the next stage.
            state.blocked = stage.kind == ClassSearch::Stage::Kind::lock;
            const bool lock_per_name = program_.scenario.loaders[stage.loader].parallel_capable;
            if (state.blocked) state.locks.push_back({stage.loader, lock_per_name ? thread.search_name : 0});
            if (stage.kind == ClassSearch::Stage::Kind::unlock) state.locks.pop_back();
        }
        if (!state.locks.empty()) state.hold = from_nanos(op.search.visits[state.locks.back().loader].locked_nanos);
    }
    return all;
}

std::vector<ThreadState> Regime::Rig::glimpse(double share) {
    run_turns(2, 2000, nullptr);
    // Any moment will do, but not that of an event.
    const Duration moment = scaled(scheduler_.now(), 1 + share / 2);
    while (scheduler_.next_time() < moment) {
        scheduler_.run_until(scheduler_.next_time());
        threads_.run_ready();
    }
    return threads_.states();
}

std::vector<ThreadState> Regime::glimpse(double share) const {
    return Rig(program_, load_, cpus_, false).glimpse(share);
}

std::vector<ThreadState> Leaper::states(int outsiders) {
    if (flows_.empty()) return {};
    plan(outsiders);
    const Scenario& scenario = application_.program().scenario;
    Regime& regime = *current_->front().now;
    std::vector<ThreadState> all =
        regime.glimpse(Random(scenario.seed, static_cast<std::uint64_t>(now_.count())).uniform());
    for (std::size_t index = 0; index < flows_.size(); ++index) {
        const std::size_t activity = flows_[index].activity();
        const Activity& spec = scenario.activities[activity];
        const Pace& pace = (*current_)[index];
        if (std::ranges::count(all, activity, &ThreadState::activity) == 0)
            all.insert(all.end(), static_cast<std::size_t>(spec.threads), {activity});
        if (!pace.saturated || !spec.rate) continue;
        // The sample keeps every thread busy. A short backlog does not.
        const Count in_service = whole(pace.per_second * regime.demand(activity).service()) + 1;
        Count surplus = spec.threads - in_service - flows_[index].under_way(now_);
        for (const bool blocked : {true, false}) {
            for (ThreadState& thread : all) {
                const bool holds_none = thread.blocked == blocked && thread.locks.size() == (blocked ? 1 : 0);
                if (thread.activity == activity && thread.step != nullptr && holds_none && surplus-- > 0)
                    thread = {activity};
            }
        }
    }
    return all;
}

}  // namespace jvmsim
