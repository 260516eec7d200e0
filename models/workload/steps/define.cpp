#include <fmt/format.h>

#include "models/workload/keeper.hpp"
#include "models/workload/steps/steps.hpp"

namespace jvmsim {
namespace {

/// From assembling and linking one, as measured on JDK 8 and 21.
constexpr Bytes lambda_garbage = 5400;

class DefineAction final : public Action {
public:
    DefineAction(const Define& step, const Site& site)
        : step_(step),
          shape_(step.shape ? &site.scenario.classes[*step.shape] : nullptr),
          memory_(site.jvm.memory()),
          layout_(shape_ != nullptr ? layout_of(*shape_, memory_.vm.costs) : ClassLayout{}),
          metadata_(layout_.metadata()),
          garbage_each_(step.into == Define::Into::lambda ? lambda_garbage : 0),
          keeper_(step.distinct < unlimited && step.keep.nothing() ? Keep{.passes = unlimited} : step.keep) {
        const Costs& costs = memory_.vm.costs;
        if (shape_ != nullptr) {
            nanos_each_ = costs["define_per_class"] + costs["define_per_byte"] * real(metadata_) +
                          costs["define_per_code_byte"] * real(shape_->methods * shape_->code);
        }
        if (step.into == Define::Into::named_loader ||
            (step.into == Define::Into::lambda && memory_.vm.jdk.lambdas_stay_loaded)) {
            named_ = &site.jvm.loader_graph().named(step.loader);
        } else {
            make_group(site);
        }
    }

    Done run(Count units, double /*frames*/) override {
        Timeline& timeline = memory_.vm.timeline;
        if (expires() && group_ != nullptr) hold();
        const Count wanted = std::min(units, vacancies());
        Count done = 0;
        while (done < wanted) {
            const Count classes = wanted - done == 1 ? 1 : std::min(wanted - done, fitting());
            if (!memory_.discard(classes * garbage_each_) ||
                !(named_ != nullptr ? named_->define(layout_, classes) : group_->define(classes))) {
                return {done, real(done) * nanos_each_};
            }
            done += classes;
            defined_ += classes;
            if (group_ != nullptr) hold();
            if (shape_ != nullptr)
                timeline.spread(
                    ClassesLoaded{ClassesLoaded::Kind::defined, shape_->name, classes, memory_.metaspace.usage()});
        }
        return {units, real(done) * nanos_each_};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        if (vacancies() == 0) return {.time = expires() ? step_.keep.time / 16 : never};
        const double classes = real(step_.count);
        const double heap = group_ != nullptr ? group_->heap_per_class() : real(layout_.heap);
        return {.nanos = classes * nanos_each_,
                .heap_share = heap_share(memory_, classes * (heap + real(garbage_each_))),
                .runs = real(std::min(fitting(), vacancies())) / classes};
    }

    [[nodiscard]] Count slice() const override { return whole(slice_nanos / nanos_each_) + 1; }

private:
    void make_group(const Site& site) {
        const Costs& costs = memory_.vm.costs;
        LoaderGraph& graph = site.jvm.loader_graph();
        LoaderGroup::Spec spec{layout_, 1, LoaderSize::anonymous, 0, 0};
        const bool own_loader = step_.into == Define::Into::new_loader;
        if (own_loader) {
            nanos_each_ +=
                (costs["define_per_loader"] + costs["class_lookup"] * real(step_.lookups)) / real(step_.count);
            spec = {layout_,
                    step_.count,
                    LoaderSize::standard,
                    costs.bytes("loader_heap") + step_.heap,
                    costs.bytes("loader_garbage"),
                    step_.lookups};
        }
        const auto holder =
            graph.add_holder(LoaderGraph::roots, fmt::format("what activity \"{}\" keeps", site.activity().name));
        const std::string name =
            shape_ == nullptr
                ? "empty loaders"
                : fmt::format("the {} of \"{}\"", own_loader ? "loaders" : "anonymous classes", shape_->name);
        group_ = &graph.add_group(holder, name, spec, held_);
        if (!step_.pin) return;
        pinned_ = &site.jvm.pin(*step_.pin, {group_->roots().source, group_->roots().each, false});
        const PinSpec& pin = pinned_->spec();
        const auto strength = pin.soft ? LoaderGraph::Strength::soft : LoaderGraph::Strength::strong;
        graph.also_hold(graph.add_holder(LoaderGraph::roots,
                                         fmt::format("{}pin \"{}\"", pin.soft ? "soft " : "", pin.name), strength),
                        *group_, pinned_->held());
    }

    [[nodiscard]] bool expires() const { return step_.distinct < unlimited && step_.keep.time != never; }

    /// A cache defines only what it lacks.
    [[nodiscard]] Count vacancies() const {
        if (step_.distinct == unlimited ||
            (!step_.keep.nothing() && step_.keep.passes < step_.distinct / step_.count)) {
            return unlimited;
        }
        return std::max<Count>(step_.distinct - defined_ + keeper_.held().begin * step_.count, 0);
    }

    [[nodiscard]] Count fitting() const {
        return named_ != nullptr ? named_->classes_before_collection(metadata_) : group_->classes_before_collection();
    }

    void hold() {
        keeper_.advance(defined_ / step_.count, memory_.vm.timeline.stretch());
        const Count loaders_each = step_.count / group_->classes_each();
        held_.add({keeper_.held().begin * loaders_each, unlimited});
        held_.remove({0, keeper_.held().begin * loaders_each});
        if (pinned_ != nullptr) pinned_->add_up_to(group_->finished());
    }

    const Define& step_;
    const ClassShape* shape_;
    Memory& memory_;
    ClassLayout layout_;
    Bytes metadata_;
    Bytes garbage_each_;
    Keeper keeper_;
    RangeSet held_;
    NamedLoader* named_ = nullptr;
    LoaderGroup* group_ = nullptr;
    Pinned* pinned_ = nullptr;
    Count defined_ = 0;
    double nanos_each_ = 0;
};

}  // namespace

std::unique_ptr<Action> action_for(const Define& step, const Site& site) {
    return std::make_unique<DefineAction>(step, site);
}

}  // namespace jvmsim
