#include "models/workload/steps/steps.hpp"
#include "models/workload/steps/warm_up.hpp"

namespace jvmsim {
namespace {

class InvokeAction final : public Action {
public:
    InvokeAction(const Invoke& step, const Activity& activity, Jvm& jvm, std::function<double()> pace)
        : calls_(step.count),
          memory_(jvm.memory()),
          group_(jvm.methods(step.group)),
          crowd_{activity.threads, std::move(pace), activity.poisson},
          warm_up_(memory_.vm.costs["call_warm_up"] * real(group_.spec().count), 20'000 * group_.spec().count) {}

    Done run(Count passes, double /*frames*/) override {
        const Count method = group_.next_method();
        const MethodGroup::Calls made = group_.invoke(passes, calls_, crowd_);
        const Count calls = made.passes * calls_;
        memory_.vm.timeline.spread(ReflectiveCalls{calls});
        const double steady = real(made.passes) * group_.pass_nanos(calls_, ratio(made.through_accessor, calls));
        return {made.passes, steady + made.one_off_nanos + warm_up_.spend(calls), made.through_accessor, method};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        const MethodGroup::Outlook ahead = group_.outlook(calls_);
        return {.nanos = group_.pass_nanos(calls_, ahead.accessor_share) + ahead.one_off_nanos +
                         real(calls_) * warm_up_.nanos_each(),
                .accessor_share = ahead.accessor_share,
                .heap_share = heap_share(memory_, ahead.heap_per_pass),
                .runs = std::min(real(ahead.passes), ratio(warm_up_.stage_left(), calls_))};
    }

private:
    Count calls_;
    Memory& memory_;
    MethodGroup& group_;
    MethodGroup::Crowd crowd_;
    WarmUp warm_up_;
};

}  // namespace

std::unique_ptr<Action> action_for(const Invoke& step, const Site& site) {
    return std::make_unique<InvokeAction>(step, site.activity(), site.jvm, site.pace);
}

}  // namespace jvmsim
