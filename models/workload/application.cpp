#include "models/workload/application.hpp"

#include "models/workload/steps/steps.hpp"

namespace jvmsim {

Application::Application(const Scenario& scenario, Jvm& jvm, Watchdog& watchdog)
    : jvm_(jvm), program_(scenario, watchdog), gates_(program_.gates(1, false)) {
    for (Op& op : program_.ops) {
        op.search = search_of(op, scenario, jvm.vm().costs);
        const Site site{op, scenario, jvm, [this, &op] { return op.runs * iterations_per_second(op.activity); }};
        actions_.push_back(std::visit([&](const auto& step) { return action_for(step, site); }, op.step->action));
    }
}

Application::Passes Application::run(std::size_t begin, std::size_t end, Count passes, double frames,
                                     std::size_t stop) {
    Passes result{passes};
    for (std::size_t index = begin; index < std::min(end, stop); index = program_.ops[index].end) {
        const Op& op = program_.ops[index];
        const Count runs = gates_[index].hits(passes);
        if (runs == 0) continue;
        const bool invokes = op.kind == Op::Kind::invoke;
        Count asked = invokes ? runs : runs * op.units;
        const Action::Done done = actions_[index]->run(asked, frames * real(runs));
        Count reached = done.units;
        result.nanos += done.nanos;
        if (invokes && reached == asked) {
            asked = runs * op.units;
            const Passes inner = run(index + 1, op.end, asked, frames + ratio(done.through_accessor, asked), stop);
            reached = inner.done;
            result.nanos += inner.nanos;
        }
        if (reached < asked) return {std::min(scaled(passes, ratio(reached, asked)), passes - 1), result.nanos};
    }
    return result;
}

std::vector<OpCost> Application::costs() const {
    std::vector<OpCost> all;
    for (const auto& action : actions_) {
        const Action::Outlook ahead = action->outlook(0);
        all.push_back({ahead.nanos, ahead.accessor_share});
    }
    return all;
}

double Application::iterations_per_second(std::size_t activity) const {
    const Activity& spec = program_.scenario.activities[activity];
    std::vector<OpCost> now = costs();
    // Threads on their way to the same accessor have not begun to make it.
    for (std::size_t op = 0; op < now.size(); ++op) {
        if (program_.ops[op].kind == Op::Kind::invoke) now[op].nanos = 0;
    }
    const Demand demand = demand_of(program_, activity, now);
    const double most = std::min(spec.threads / demand.service(), jvm_.vm().cpus / demand.cpu);
    const Duration since_start = std::max(jvm_.timeline().now() - spec.start, 0ns);
    return spec.rate ? std::min(most, spec.rate->rate_at(since_start)) : most;
}

}  // namespace jvmsim
