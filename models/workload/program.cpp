#include "models/workload/program.hpp"

#include <algorithm>

#include "sim/overloaded.hpp"

namespace jvmsim {
namespace {

void append(std::vector<Op>& ops, const std::vector<Step>& steps, const Op& outer, const Scenario& scenario) {
    for (const Step& step : steps) {
        const std::size_t index = ops.size();
        Op op{.step = &step,
              .activity = outer.activity,
              .passes = outer.runs,
              .enclosing = outer.enclosing,
              .names = outer.names};
        op.runs = op.passes * step.chance / real(step.every);
        std::visit(
            Overloaded{
                [&](const Allocate& allocate) { op.units = std::max<Count>(allocate.size / allocate.object_size, 1); },
                [&](const Define& define) { op.units = define.count; },
                [&](const Invoke& invoke) {
                    op.kind = Op::Kind::invoke;
                    op.units = invoke.count;
                },
                [&](const LogException& log) {
                    op.kind = attempts_for_frame(log) > 0 ? Op::Kind::log_extended : Op::Kind::work;
                },
                [&](const FindClass&) { op.kind = Op::Kind::find_class; },
                [&](const Wait& wait) {
                    op.kind = wait.on_cpu ? Op::Kind::compute : Op::Kind::sleep;
                    op.wait = wait;
                },
                [](const auto&) {},
            },
            step.action);
        ops.push_back(op);
        if (const auto* invoke = std::get_if<Invoke>(&step.action)) {
            op.runs *= real(invoke->count);
            op.enclosing.push_back(index);
            op.names += scenario.methods[invoke->group].count;
            append(ops, invoke->steps, op, scenario);
            ops[index].batchable =
                invoke->count >= 16 &&
                std::none_of(ops.begin() + static_cast<std::ptrdiff_t>(index), ops.end(),
                             [](const Op& inner) { return inner.kind == Op::Kind::sleep || inner.searches(); });
        }
        ops[index].end = ops.size();
    }
}

}  // namespace

Program::Program(const Scenario& source, Watchdog& dog) : scenario(source), watchdog(dog) {
    // Even an iteration in which no step runs takes a little time, so the clock always moves.
    static const std::vector<Step> loop_overhead{{.action = Wait{.time = 20ns}}};
    for (std::size_t activity = 0; activity < source.activities.size(); ++activity) {
        const std::size_t begin = ops.size();
        const Op top{.step = nullptr, .activity = activity};
        append(ops, source.activities[activity].steps, top, source);
        const bool takes_time = std::ranges::any_of(source.activities[activity].steps, [](const Step& step) {
            const auto* const wait = std::get_if<Wait>(&step.action);
            return step.every == 1 && step.chance >= 1 && (wait == nullptr || wait->time >= 10ns);
        });
        if (!takes_time) append(ops, loop_overhead, top, source);
        routines.push_back({begin, ops.size()});
    }
}

std::vector<Gate> Program::gates(std::uint64_t stream, bool even) const {
    std::vector<Gate> all;
    for (const Op& op : ops) {
        Random random(scenario.seed, (stream << 32U) + all.size());
        if (even) random.make_even();
        all.emplace_back(op.step->every, op.step->chance, random);
    }
    return all;
}

}  // namespace jvmsim
