#include "models/workload/actions.hpp"

#include <fmt/format.h>

#include "models/workload/keeper.hpp"
#include "sim/overloaded.hpp"

namespace jvmsim {
namespace {

constexpr Bytes small_object = 64;

double heap_share(const Memory& memory, double bytes, Bytes object_size = small_object) {
    return bytes > 0 ? bytes / real(std::max<Bytes>(memory.collector->room(object_size), 1)) : 0;
}

/// Sums fractions, and hands out the whole numbers.
class Carry {
public:
    Count take(double amount) {
        const Count taken = whole((sum_ += amount) + 1e-6);
        sum_ -= real(taken);
        return taken;
    }

private:
    double sum_ = 0;
};

class AllocateAction final : public Action {
public:
    AllocateAction(const Allocate& step, const Op& op, Memory& memory)
        : memory_(memory),
          objects_(op.units),
          stride_(stride_of(step, objects_, memory.vm)),
          keeper_(step.keep),
          keeps_(!step.keep.nothing()),
          source_(memory.lifetimes.add_source(stride_)),
          nanos_each_(memory.vm.costs["allocate_per_object"] + memory.vm.costs["allocate_per_byte"] * real(stride_)) {}

    Done run(Count units, double /*frames*/) override {
        Lifetimes& lifetimes = memory_.lifetimes;
        Span when = memory_.vm.timeline.stretch();
        Count done = 0;
        while (done < units) {
            const Bytes placed = memory_.allocate_some(source_, (units - done) * stride_);
            if (placed == 0) break;
            const Count objects = placed / stride_;
            const Duration reached = when.from + scaled(when.length(), ratio(objects, units - done));
            done += objects;
            const Count passes = keeps_ ? lifetimes.made(source_) / (stride_ * objects_) : 0;
            if (passes > keeper_.held().end) keeper_.advance(passes, {when.from, reached});
            lifetimes.die(source_, {0, keeps_ ? keeper_.held().begin * objects_ * stride_ : lifetimes.made(source_)});
            when.from = reached;
        }
        return {done, real(done) * nanos_each_};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        return {.nanos = real(objects_) * nanos_each_,
                .heap_share = heap_share(memory_, real(objects_ * stride_), stride_)};
    }

    [[nodiscard]] Count slice() const override { return whole(slice_nanos / nanos_each_) + 1; }

private:
    /// An object with its share of the array and the entry that hold a pass. Beside a large object those are
    /// nothing, and must not tip it over a region's size.
    static Bytes stride_of(const Allocate& step, Count objects, const Vm& vm) {
        const Bytes size = std::clamp<Bytes>(step.size, 1, step.object_size);
        if (step.keep.nothing() || size >= 16 * kib) return size;
        return size + (vm.flags.on("UseCompressedOops") ? 4 : 8) + (40 + objects / 2) / objects;
    }

    Memory& memory_;
    Count objects_;
    Bytes stride_;
    Keeper keeper_;
    bool keeps_;
    SourceId source_;
    double nanos_each_;
};

class DefineAction final : public Action {
public:
    DefineAction(const Define& step, const Op& op, const Scenario& scenario, Jvm& jvm)
        : step_(step),
          shape_(scenario.classes[step.shape]),
          memory_(jvm.memory()),
          layout_(layout_of(shape_, memory_.vm.costs)),
          metadata_(layout_.metadata()),
          keeper_(step.distinct < unlimited && step.keep.nothing() ? Keep{.passes = unlimited} : step.keep) {
        const Costs& costs = memory_.vm.costs;
        nanos_each_ = costs["define_per_class"] + costs["define_per_byte"] * real(metadata_) +
                      costs["define_per_code_byte"] * real(shape_.methods * shape_.code);
        if (step.into == Define::Into::named_loader) {
            named_ = &jvm.loader_graph().named(step.loader);
            return;
        }
        const bool anonymous = step.into == Define::Into::anonymous;
        if (!anonymous) nanos_each_ += costs["define_per_loader"] / real(step.count);
        const auto holder = jvm.loader_graph().add_holder(
            LoaderGraph::roots, fmt::format("what activity \"{}\" keeps", scenario.activities[op.activity].name));
        const LoaderGroup::Spec spec =
            anonymous ? LoaderGroup::Spec{layout_, 1, LoaderSize::anonymous, 0, 0}
                      : LoaderGroup::Spec{layout_, step.count, LoaderSize::standard, costs.bytes("loader_heap"),
                                          costs.bytes("loader_garbage")};
        group_ = &jvm.loader_graph().add_group(
            holder, fmt::format("the {} of \"{}\"", anonymous ? "anonymous classes" : "loaders", shape_.name), spec,
            held_);
    }

    Done run(Count units, double /*frames*/) override {
        Timeline& timeline = memory_.vm.timeline;
        if (expires()) hold();
        const Count wanted = std::min(units, vacancies());
        Count done = 0;
        while (done < wanted) {
            const Count classes = wanted - done == 1 ? 1 : std::min(wanted - done, fitting());
            if (!(named_ != nullptr ? named_->define(layout_, classes) : group_->define(classes))) {
                return {done, real(done) * nanos_each_};
            }
            done += classes;
            defined_ += classes;
            if (group_ != nullptr) hold();
            timeline.spread(
                ClassesLoaded{ClassesLoaded::Kind::defined, shape_.name, classes, memory_.metaspace.usage()});
        }
        return {units, real(done) * nanos_each_};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        if (vacancies() == 0) return {.time = expires() ? step_.keep.time / 16 : never};
        const double classes = real(step_.count);
        const double heap = group_ != nullptr ? group_->heap_per_class() : real(layout_.heap);
        return {.nanos = classes * nanos_each_,
                .heap_share = heap_share(memory_, classes * heap),
                .runs = real(std::min(fitting(), vacancies())) / classes};
    }

    [[nodiscard]] Count slice() const override { return whole(slice_nanos / nanos_each_) + 1; }

private:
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
    }

    const Define& step_;
    const ClassShape& shape_;
    Memory& memory_;
    ClassLayout layout_;
    Bytes metadata_;
    Keeper keeper_;
    RangeSet held_;
    NamedLoader* named_ = nullptr;
    LoaderGroup* group_ = nullptr;
    Count defined_ = 0;
    double nanos_each_ = 0;
};

/// Code runs slowly until it is compiled. The extra time is spread over stages of its first runs.
class WarmUp {
public:
    /// `runs` is when it ends; earlier stages end at a tenth and a hundredth of that.
    WarmUp(double nanos, Count runs) : nanos_(nanos), runs_(runs) {}

    [[nodiscard]] Count stage_left() const { return done_ >= runs_ ? unlimited : stage().end - done_; }
    [[nodiscard]] double nanos_each() const { return done_ >= runs_ ? 0 : nanos_ / 3 / real(stage().size()); }

    double spend(Count runs) {
        double nanos = 0;
        while (runs > 0 && done_ < runs_) {
            const Count part = std::min(runs, stage_left());
            nanos += real(part) * nanos_each();
            done_ += part;
            runs -= part;
        }
        return nanos;
    }

private:
    [[nodiscard]] Range stage() const {
        if (done_ < runs_ / 100) return {0, runs_ / 100};
        return done_ < runs_ / 10 ? Range{runs_ / 100, runs_ / 10} : Range{runs_ / 10, runs_};
    }

    double nanos_;
    Count runs_;
    Count done_ = 0;
};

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

/// Building and formatting the exception, and the garbage of its class searches. Their time is spent under locks,
/// and is the driver's business.
class LogAction final : public Action {
public:
    LogAction(const LogException& step, const Op& op, const Activity& activity, Jvm& jvm)
        : memory_(jvm.memory()),
          app_(jvm.loader_graph().named(0)),
          context_(jvm.loader_graph().named(activity.context_loader)),
          extended_(step.extended),
          warm_up_(memory_.vm.costs["log_warm_up"], 20'000) {
        const Costs& costs = memory_.vm.costs;
        const double depth = real(std::ssize(op.enclosing));
        nanos_ = extended_ ? costs["log_extended"] + depth * costs["log_extended_per_frame"]
                           : costs["log_plain"] + depth * costs["log_plain_per_frame"];
        nanos_ += costs["log_event"];
        garbage_ = extended_ ? costs["log_extended_garbage"] + depth * costs["log_extended_garbage_per_frame"]
                             : costs["log_plain_garbage"] + depth * costs["log_plain_garbage_per_frame"];
        if (extended_) {
            search_garbage_ = (ClassSearch::direct_attempts + 1) * app_.miss_garbage() +
                              (&context_ != &app_ ? context_.miss_garbage() : 0);
        }
    }

    Done run(Count passes, double frames) override {
        const Count searches = extended_ ? searches_.take(frames) : 0;
        if (!memory_.discard(whole(real(passes) * garbage_ + real(searches) * search_garbage_))) return {};
        report(app_, searches * (ClassSearch::direct_attempts + 1));
        if (&context_ != &app_) report(context_, searches);
        return {passes, real(passes) * nanos_ + warm_up_.spend(passes)};
    }

    [[nodiscard]] Outlook outlook(double frames) const override {
        return {.nanos = nanos_ + warm_up_.nanos_each(),
                .heap_share = heap_share(memory_, garbage_ + frames * search_garbage_),
                .runs = real(warm_up_.stage_left())};
    }

private:
    void report(const NamedLoader& loader, Count misses) const {
        if (misses > 0 && loader.spec().declared) memory_.vm.timeline.spread(LoaderMisses{loader.spec().name, misses});
    }

    Memory& memory_;
    const NamedLoader& app_;
    const NamedLoader& context_;
    bool extended_;
    WarmUp warm_up_;
    Carry searches_;
    double nanos_ = 0;
    double garbage_ = 0;
    double search_garbage_ = 0;
};

class WaitAction final : public Action {
public:
    explicit WaitAction(const Wait& wait) : nanos_(wait.on_cpu ? real(wait.time.count()) : 0) {}

    Done run(Count passes, double /*frames*/) override { return {passes, real(passes) * nanos_}; }
    [[nodiscard]] Outlook outlook(double /*frames*/) const override { return {.nanos = nanos_}; }

private:
    double nanos_;
};

class SystemGcAction final : public Action {
public:
    explicit SystemGcAction(Jvm& jvm) : jvm_(jvm), disabled_(jvm.vm().flags.on("DisableExplicitGC")) {}

    Done run(Count passes, double /*frames*/) override {
        for (Count pass = 0; pass < passes && !disabled_; ++pass) {
            if (jvm_.timeline().over()) return {pass};
            jvm_.collector().system_gc();
        }
        return {passes};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override { return {.pauses = !disabled_}; }

private:
    Jvm& jvm_;
    bool disabled_;
};

}  // namespace

std::unique_ptr<Action> make_action(const Op& op, const Program& program, Jvm& jvm, std::function<double()> pace) {
    using Made = std::unique_ptr<Action>;
    const Activity& activity = program.scenario.activities[op.activity];
    return std::visit(
        Overloaded{
            [&](const Allocate& step) -> Made { return std::make_unique<AllocateAction>(step, op, jvm.memory()); },
            [&](const Define& step) -> Made { return std::make_unique<DefineAction>(step, op, program.scenario, jvm); },
            [&](const Invoke& step) -> Made {
                return std::make_unique<InvokeAction>(step, activity, jvm, std::move(pace));
            },
            [&](const LogException& step) -> Made { return std::make_unique<LogAction>(step, op, activity, jvm); },
            [&](const Wait& step) -> Made { return std::make_unique<WaitAction>(step); },
            [&](const SystemGc&) -> Made { return std::make_unique<SystemGcAction>(jvm); },
        },
        op.step->action);
}

ClassSearch class_search(const Activity& activity, Jvm& jvm) {
    LoaderGraph& loaders = jvm.loader_graph();
    return {activity.context_loader, loaders.named(0).miss_nanos(),
            activity.context_loader == 0 ? 0 : loaders.named(activity.context_loader).miss_nanos()};
}

}  // namespace jvmsim
