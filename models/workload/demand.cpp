#include "models/workload/demand.hpp"

namespace jvmsim {

double mean_frames(const Op& op, const std::vector<OpCost>& costs) {
    double frames = 0;
    for (const std::size_t invoke : op.enclosing) frames += costs[invoke].accessor_share;
    return frames;
}

Demand demand_of(const Program& program, std::size_t activity, const std::vector<OpCost>& costs) {
    const Program::Routine& routine = program.routines[activity];
    Demand demand{.random = program.scenario.activities[activity].poisson};
    const std::vector<LoaderSpec>& loaders = program.scenario.loaders;
    demand.locked.resize(loaders.size());
    double variance = 0;
    double most_sleep = 0;
    for (std::size_t index = routine.begin; index < routine.end; ++index) {
        const Op& op = program.ops[index];
        const double searches = op.kind == Op::Kind::log_extended ? mean_frames(op, costs)
                                : op.kind == Op::Kind::find_class ? costs[index].accessor_share
                                                                  : 0;
        const bool sleeps = op.kind == Op::Kind::sleep;
        const double time = sleeps ? seconds(op.wait.time) : (costs[index].nanos + searches * op.search.nanos) * 1e-9;
        (sleeps ? demand.sleep : demand.cpu) += op.runs * time;
        demand.searching += op.runs * searches * op.search.nanos * 1e-9;
        for (std::size_t loader = 0; loader < op.search.visits.size() && searches > 0; ++loader) {
            const double locks = loaders[loader].parallel_capable ? real(op.search.names) : 1;
            demand.locked[loader] += op.runs * searches * op.search.visits[loader].locked_nanos * 1e-9 / locks;
        }
        variance += op.runs * time * time * ((op.wait.exponential ? 1 : 0) + std::max(1 - op.runs, 0.0));
        demand.random = demand.random || op.wait.exponential || (op.step->chance > 0 && op.step->chance < 1);
        if (sleeps && op.runs * time > most_sleep) {
            most_sleep = op.runs * time;
            demand.main_sleep = op.wait;
        }
    }
    if (demand.service() > 0) demand.variability = variance / (demand.service() * demand.service());
    return demand;
}

double inner_nanos(const Program& program, std::size_t invoke, const std::vector<OpCost>& costs) {
    const Op& outer = program.ops[invoke];
    double nanos = 0;
    for (std::size_t index = invoke + 1; index < outer.end; ++index)
        nanos += program.ops[index].runs * costs[index].nanos;
    return nanos / (outer.runs * real(outer.units));
}

}  // namespace jvmsim
