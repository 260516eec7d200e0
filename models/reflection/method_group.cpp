#include "models/reflection/method_group.hpp"

#include <fmt/format.h>

#include <cmath>

namespace jvmsim {
namespace {

using Kind = ClassesLoaded::Kind;
constexpr Count none = MethodRun::none;
constexpr Count customisation_threshold = 127;

ReflectionMode mode_of(const MethodGroupSpec& spec, const Vm& vm) {
    if (spec.kind != MethodGroupSpec::Kind::serialization) return reflection_mode(vm.flags, vm.jdk);
    return vm.jdk.serialization_accessors ? ReflectionMode::generated_at_once : ReflectionMode::method_handles;
}

Count threshold_of(ReflectionMode mode, const FlagValues& flags) {
    switch (mode) {
        case ReflectionMode::inflating: return flags.integer("sun.reflect.inflationThreshold");
        case ReflectionMode::generated_at_once: return 0;
        case ReflectionMode::method_handles: return customisation_threshold;
        case ReflectionMode::native_only: break;
    }
    return unlimited;
}

}  // namespace

MethodGroup::MethodGroup(const MethodGroupSpec& spec, LoaderGraph& loaders, Memory& memory, const SoftClock& clock)
    : spec_(spec),
      memory_(memory),
      clock_(clock),
      owner_(loaders.named(spec.loader)),
      mode_(mode_of(spec, memory.vm)),
      threshold_(threshold_of(mode_, memory.vm.flags)),
      source_(memory.lifetimes.add_source(64)),
      entry_bytes_(std::max<Bytes>(memory.vm.costs.bytes("reflection_data_heap"), 1)),
      runs_(spec.count) {
    const Costs& costs = memory.vm.costs;
    const bool handles = mode_ == ReflectionMode::method_handles;
    const LoaderGroup::Spec accessor{accessor_layout(costs, handles), 1,
                                     handles ? LoaderSize::anonymous : LoaderSize::reflection, 0,
                                     costs.bytes(handles ? Cost("lambda_form_garbage") : Cost("accessor_garbage"))};
    const LoaderGraph::Vertex holder =
        spec.cached
            ? loaders.add_holder(LoaderGraph::roots, fmt::format("the application's Methods of \"{}\"", spec.name))
            : loaders.add_holder(LoaderGraph::vertex_of_named(spec.loader),
                                 fmt::format("the soft reflection cache of \"{}\"", spec.name),
                                 LoaderGraph::Strength::soft);
    accessors_ = &loaders.add_group(holder, handles ? "hidden classes" : "DelegatingClassLoaders", accessor, held_);
    extras_ = &loaders.add_group(holder, "more DelegatingClassLoaders", accessor, held_extras_);
}

double MethodGroup::pass_nanos(Count calls, double accessor_share) const {
    const Costs& costs = memory_.vm.costs;
    const double plain = mode_ == ReflectionMode::method_handles ? costs["call_method_handle"] : costs["call_native"];
    return (spec_.cached ? 0 : costs["method_lookup"]) +
           real(calls) * (accessor_share * costs["call_generated"] + (1 - accessor_share) * plain);
}

bool MethodGroup::needs_second_class() const { return threshold_ == 0 && spec_.kind == MethodGroupSpec::Kind::method; }

bool MethodGroup::inflates(const MethodRun& run, Count calls) const {
    return run.accessor == none && run.calls + calls > threshold_;
}

Count MethodGroup::passes_before_inflation(Count calls_each) const {
    Count least = unlimited;
    for (const MethodRun& run : runs_.all()) {
        if (run.accessor != none || threshold_ == unlimited) continue;
        const bool holds_cursor = run.methods.begin <= cursor_ && cursor_ < run.methods.end;
        const Count distance = holds_cursor ? 0 : (run.methods.begin - cursor_ + spec_.count) % spec_.count;
        least = std::min(least, distance + (threshold_ - run.calls) / calls_each * spec_.count);
    }
    return least;
}

MethodGroup::Outlook MethodGroup::outlook(Count calls_each) const {
    const bool shows_frames = mode_ != ReflectionMode::method_handles;
    const double lookup_garbage = spec_.cached ? 0 : memory_.vm.costs["method_lookup_garbage"];
    const Count quiet = passes_before_inflation(calls_each);
    const MethodRun& next = runs_.at(cursor_);
    if (quiet == 0) {
        const double classes = needs_second_class() ? 2 : 1;
        const Count through =
            mode_ == ReflectionMode::generated_at_once ? calls_each : next.calls + calls_each - threshold_ - 1;
        return {std::min(next.methods.end - cursor_, accessors_->classes_before_collection()),
                shows_frames ? ratio(through, calls_each) : 0, lookup_garbage + classes * accessors_->heap_per_class(),
                classes * memory_.vm.costs["accessor_generation"]};
    }
    return {quiet, shows_frames ? ratio(held_.size(), spec_.count) : 0, lookup_garbage, 0};
}

/// Rounds over all the methods in which nothing happens but counting.
Count MethodGroup::whole_rounds(Count passes, Count calls_each) const {
    if (passes < spec_.count) return 0;
    const auto settled = [&](const MethodRun& run) {
        return run.ever_called && (spec_.cached || run.cache_entry != none);
    };
    if (!std::ranges::all_of(runs_.all(), settled)) return 0;
    return std::min(passes, passes_before_inflation(calls_each)) / spec_.count;
}

MethodGroup::Calls MethodGroup::invoke(Count passes, Count calls_each, const Crowd& crowd) {
    if (spec_.cached && held_.size() == spec_.count) {
        cursor_ = (cursor_ + passes) % spec_.count;
        return {passes, mode_ == ReflectionMode::method_handles ? 0 : passes * calls_each};
    }
    Calls done;
    if (!spec_.cached && !memory_.discard(scaled(passes, memory_.vm.costs["method_lookup_garbage"]))) return done;
    while (done.passes < passes) {
        if (const Count rounds = whole_rounds(passes - done.passes, calls_each); rounds > 0) {
            runs_.update({0, spec_.count}, [&](MethodRun& run) {
                if (!spec_.cached) run.stamp = clock_.now();
                if (run.accessor == none && threshold_ != unlimited) run.calls += rounds * calls_each;
            });
            done.passes += rounds * spec_.count;
            done.through_accessor += rounds * calls_each * held_.size();
            continue;
        }
        const MethodRun& run = runs_.at(cursor_);
        Count count = std::min(passes - done.passes, run.methods.end - cursor_);
        if (inflates(run, calls_each)) count = std::min(count, accessors_->classes_before_collection());
        if (!call({cursor_, cursor_ + count}, calls_each, crowd, done)) break;
        cursor_ = (cursor_ + count) % spec_.count;
        done.passes += count;
    }
    if (mode_ == ReflectionMode::method_handles) done.through_accessor = 0;
    return done;
}

/// A lookup stamps its class's soft reference, and builds the Methods of the whole class if they were cleared.
bool MethodGroup::look_up(Range methods) {
    const Range classes{align_down(methods.begin, spec_.per_class),
                        std::min(align_up(methods.end, spec_.per_class), spec_.count)};
    Count entries = divide_up(memory_.lifetimes.made(source_), entry_bytes_);
    runs_.update(classes, [&](MethodRun& run) {
        run.stamp = clock_.now();
        if (run.cache_entry == none) run.cache_entry = std::exchange(entries, entries + run.size());
    });
    return memory_.allocate_up_to(source_, entries * entry_bytes_);
}

bool MethodGroup::call_for_first_time(Count methods) {
    const Costs& costs = memory_.vm.costs;
    const bool fitted = memory_.discard(scaled(methods, costs["first_call_garbage"])) &&
                        owner_.add_blocks(costs.bytes("first_call_metadata"), methods);
    memory_.vm.timeline.spread(ClassesUnloaded{0, memory_.metaspace.usage()});
    return fitted;
}

/// All of `methods` are in one run. Any allocation here may collect, and so change the runs.
bool MethodGroup::call(Range methods, Count calls_each, const Crowd& crowd, Calls& done) {
    const MethodRun before = runs_.at(methods.begin);
    if (!before.ever_called && !call_for_first_time(methods.size())) return false;
    if (!spec_.cached && !look_up(methods)) return false;
    const bool inflating = inflates(before, calls_each);
    if (inflating && !inflate(methods.size(), crowd, done)) return false;
    if (inflating && !spec_.cached && !look_up(methods)) return false;
    Count accessor = accessors_->finished() - methods.size();
    runs_.update(methods, [&](MethodRun& run) {
        run.ever_called = true;
        if (inflating) {
            run.accessor = std::exchange(accessor, accessor + run.size());
            run.calls = 0;
        } else if (run.accessor == none && threshold_ != unlimited) {
            run.calls += calls_each;
        }
    });
    // The call that makes the accessor is itself still native, unless noInflation made it beforehand.
    const Count native = mode_ == ReflectionMode::generated_at_once ? 0 : threshold_ + 1 - before.calls;
    if (inflating) done.through_accessor += methods.size() * (calls_each - native);
    if (before.accessor != none) done.through_accessor += methods.size() * calls_each;
    return true;
}

bool MethodGroup::generate(LoaderGroup& group, Count classes, Kind kind, Calls& done) {
    if (classes == 0) return true;
    if (!group.define(classes)) return false;
    done.one_off_nanos += real(classes) * memory_.vm.costs["accessor_generation"];
    memory_.vm.timeline.spread(ClassesLoaded{kind, spec_.name, classes, memory_.metaspace.usage()});
    return true;
}

bool MethodGroup::inflate(Count methods, const Crowd& crowd, Calls& done) {
    const Vm& vm = memory_.vm;
    const bool handles = mode_ == ReflectionMode::method_handles;
    // Nothing locks the counter, so every thread that arrives before the accessor is in place makes its own.
    // Serialization makes the others wait instead.
    const bool races = !handles && spec_.kind != MethodGroupSpec::Kind::serialization;
    if (races && crowd.threads > 1 && (vm.jdk.inflation_race || mode_ == ReflectionMode::generated_at_once)) {
        const double arrivals = vm.costs["accessor_generation"] * 1e-9 * crowd.passes_per_second() / real(spec_.count);
        duplicates_due_ +=
            real(methods) * std::min(crowd.at_random ? arrivals : std::floor(arrivals), crowd.threads - 1.0);
    }
    const Count duplicates = whole(duplicates_due_);
    duplicates_due_ -= real(duplicates);
    const Kind kind = spec_.kind == MethodGroupSpec::Kind::method ? Kind::accessor : Kind::constructor_accessor;
    if (!generate(*extras_, duplicates, kind, done)) return false;
    if (needs_second_class()) {
        if (!generate(*extras_, duplicates + methods, Kind::constructor_accessor, done)) return false;
        if (spec_.cached) held_extras_.add({extras_->finished() - methods, extras_->finished()});
    }
    if (!generate(*accessors_, methods, handles ? Kind::reflection_support : kind, done)) return false;
    held_.add({accessors_->finished() - methods, accessors_->finished()});
    if (!handles) vm.timeline.spread(MethodsInflated{spec_.name, methods, duplicates, threshold_ + 1});
    return true;
}

void MethodGroup::clear_idle(const RangeSet& covered_bytes, Duration cutoff, Duration allowed) {
    RangeSet idle;
    for (const MethodRun& run : runs_.all()) {
        if (run.cache_entry == none || run.stamp >= cutoff) continue;
        const Count offset = run.methods.begin - run.cache_entry;
        const Range bytes{run.cache_entry * entry_bytes_, (run.cache_entry + run.size()) * entry_bytes_};
        covered_bytes.for_each_within(bytes, [&](Range part) {
            idle.add({part.begin / entry_bytes_ + offset, part.end / entry_bytes_ + offset});
        });
    }
    const Count held_before = held_.size();
    for (const Range methods : idle) {
        runs_.update(methods, [&](MethodRun& run) {
            memory_.lifetimes.die(source_,
                                  {run.cache_entry * entry_bytes_, (run.cache_entry + run.size()) * entry_bytes_});
            if (run.accessor != none) held_.remove({run.accessor, run.accessor + run.size()});
            run = {.methods = run.methods, .ever_called = run.ever_called};
        });
    }
    if (held_.size() < held_before)
        memory_.vm.timeline.emit(SoftReferencesCleared{spec_.name, held_before - held_.size(), allowed});
}

}  // namespace jvmsim
