#include "models/workload/jvm.hpp"

#include "models/metaspace/started_jvm.hpp"

namespace jvmsim {

Jvm::Jvm(const Scenario& scenario, const Launch& launch, std::vector<Observer*> observers)
    : scenario_(scenario),
      vm_{*launch.jdk,
          launch.flags,
          Costs(*launch.jdk, scenario.costs),
          scenario.jvm.cpus,
          0,
          Timeline(scenario.duration, std::move(observers))},
      started_(started_jvm(scenario, vm_.jdk)),
      footprint_(scenario, launch.collector, vm_),
      code_cache_(vm_, scenario.baseline.code_cache.value_or(scaled(started_.classes, vm_.costs["code_per_class"]))),
      metaspace_(vm_, launch.collector, started_),
      memory_{vm_, lifetimes_, metaspace_},
      loaders_(scenario.loaders, memory_),
      soft_clock_(vm_.flags["SoftRefLRUPolicyMSPerMB"]),
      collector_(make_collector(launch.collector, {vm_, lifetimes_, *this, scenario.noise, Random(scenario.seed, 0)})) {
    memory_.collector = collector_.get();
    for (const MethodGroupSpec& group : scenario.methods) methods_.emplace_back(group, loaders_, memory_, soft_clock_);
    for (MethodGroup& group : methods_) {
        if (!group.spec().cached) soft_.push_back(&group);
    }
}

Pinned& Jvm::pin(std::size_t index, Pinned::Entries entries) {
    Pinned& added = pinned_.emplace_back(scenario_.pins[index], entries, memory_, soft_clock_);
    if (added.spec().soft) soft_.push_back(&added);
    return added;
}

void Jvm::release(std::size_t pin) {
    for (Pinned& entries : pinned_) {
        if (&entries.spec() == &scenario_.pins[pin]) entries.release();
    }
}

bool Jvm::fits_container() {
    const ProcessSize size = footprint_.size(*collector_, *this, code_cache_.used());
    const bool fits = size.total() <= size.limit;
    if (!fits || std::abs(size.total() - reported_size_) > reported_size_ / 512 || size.threads != reported_threads_) {
        const Duration now = std::min(timeline().now(), timeline().end());
        timeline().emit({now, now}, size);
        reported_size_ = size.total();
        reported_threads_ = size.threads;
    }
    if (!fits) memory_.error = Outcome::container_killed;
    return fits;
}

bool Jvm::start() {
    const Cohort live =
        lifetimes_.make(lifetimes_.add_source(vm_.costs.bytes("baseline_object_size") + 1), started_.heap_live);
    baseline_ = live;
    const Cohort garbage = lifetimes_.make(memory_.garbage, scaled(started_.heap_live, vm_.costs["start_up_garbage"]));
    lifetimes_.die(garbage.source, garbage.bytes);
    memory_.error = collector_->start(live, garbage) ? metaspace_.start_up_outcome() : Outcome::oom_heap;
    timeline().emit(RunStarted{collector_->usage(), usage()});
    if (memory_.failed()) timeline().emit(OutOfMemory{memory_.error, "the baseline", collector_->usage(), usage()});
    return !memory_.failed() && fits_container();
}

bool Jvm::survive_error() {
    const bool in_heap = memory_.error == Outcome::oom_heap || memory_.error == Outcome::oom_gc_overhead;
    timeline().emit(OutOfMemory{memory_.error, in_heap ? "" : loaders_.heaviest_path(), collector_->usage(), usage()});
    timeline().emit(IterationsFailed{1});
    if (scenario_.continue_on_oom) memory_.error = Outcome::completed;
    return scenario_.continue_on_oom;
}

void Jvm::finish() {
    if (memory_.error != Outcome::container_killed) fits_container();
    const Duration end = std::min(timeline().now(), timeline().end());
    timeline().emit({end, end},
                    RunEnded{memory_.error, memory_.allocated, collector_->usage(), usage(), loaders_.heaviest_path()});
}

Cohort Jvm::soft_baseline() const {
    return {baseline_.source, {std::max<Bytes>(baseline_.bytes.end - started_.soft_heap, 0), baseline_.bytes.end}};
}

void Jvm::note_covered(const Coverage& coverage, std::vector<RangeSet>& covered) const {
    covered.resize(soft_.size());
    for (std::size_t index = 0; index < soft_.size(); ++index)
        covered[index] = coverage.of({soft_[index]->source(), {0, unlimited}});
}

void Jvm::process_soft_references(const std::vector<RangeSet>& covered, Bytes free_heap) {
    const Duration allowed = free_heap < 0 ? 0ns : soft_clock_.allowed_idle(free_heap);
    for (std::size_t index = 0; index < covered.size(); ++index) {
        if (!covered[index].empty())
            soft_[index]->clear_idle(covered[index], free_heap < 0 ? never : soft_clock_.now() - allowed, allowed);
    }
    soft_clock_.tick(timeline().now());
}

void Jvm::scavenge(const Coverage& young, Bytes free_heap) {
    note_covered(young, covered_by_scavenge_);
    process_soft_references(covered_by_scavenge_, free_heap);
}

void Jvm::cover_references(const Coverage& coverage) { note_covered(coverage, covered_by_marking_); }

void Jvm::begin_marking(const Coverage& coverage) {
    cover_references(coverage);
    loaders_.begin_marking(coverage);
    marking_covers_baseline_ = !coverage.of(soft_baseline()).empty();
}

Count Jvm::finish_marking(Bytes free_heap, bool unload) {
    process_soft_references(covered_by_marking_, free_heap);
    code_cache_.unload();
    if (free_heap < 0) lifetimes_.die(baseline_.source, soft_baseline().bytes);
    if (!unload || !vm_.flags.on("ClassUnloading")) return 0;
    if (marking_covers_baseline_) metaspace_.drop_start_up_loader();
    const Count classes = loaders_.unload() + (free_heap < 0 ? metaspace_.drop_soft_classes() : 0);
    if (classes > 0) timeline().emit(ClassesUnloaded{classes, usage()});
    return classes;
}

void Jvm::purge() {
    const Bytes used = usage().used;
    loaders_.purge();
    metaspace_.purge();
    if (usage().used != used) timeline().emit(ClassesUnloaded{0, usage()});
}

}  // namespace jvmsim
