#include "models/collectors/concurrent.hpp"

#include <cmath>

namespace jvmsim {

ConcurrentCompactor::ConcurrentCompactor(const Context& context, Traits traits)
    : Collector(context), traits_(traits), next_look_(traits.capacity / 20) {}

HeapUsage ConcurrentCompactor::usage() const {
    const Bytes used = young.used() + fresh_.used() + old.used();
    const Bytes committed = std::max(vm.flags.integer("InitialHeapSize"), used);
    return traits_.generational ? HeapUsage{used - old.used(), old.used(), committed} : HeapUsage{0, used, committed};
}

Bytes ConcurrentCompactor::room(Bytes /*object_size*/) const {
    return std::max<Bytes>(std::min(traits_.capacity, next_look_) - usage().used(), 0);
}

void ConcurrentCompactor::place(const Cohort& cohort, Bytes /*object_size*/) {
    fresh_.add(cohort);
    allocated_ += cohort.bytes.size();
}

bool ConcurrentCompactor::place_in_old(const Cohort& cohort) {
    old.add(cohort);
    return old.used() <= traits_.capacity;
}

Outcome ConcurrentCompactor::make_room(Bytes object_size) {
    for (int attempt = 0; usage().used() + object_size > traits_.capacity; ++attempt) {
        if (!rescue(attempt)) return Outcome::oom_heap;
    }
    if (!in_cycle()) plan();
    next_look_ = std::max(next_look_, usage().used() + object_size);
    return Outcome::completed;
}

double ConcurrentCompactor::padded(const DecayingAverage& history, double deviations) const {
    return history.mean() + deviations * std::max(history.deviation(), history.mean() * vm.costs["timing_variation"]);
}

void ConcurrentCompactor::sample_allocation_rate() {
    if (now() - sampled_at_ < 10ms) return;
    allocation_rate.add(real(std::exchange(allocated_, 0)) / seconds(now() - std::exchange(sampled_at_, now())));
}

void ConcurrentCompactor::plan() {
    sample_allocation_rate();
    const Bytes used = usage().used();
    // The allocation rate may change, and the triggers with it, so look again before long.
    next_look_ = used + traits_.capacity / 6;
    Duration wake = never;
    for (const Trigger& trigger : triggers()) {
        if (used < trigger.used) {
            next_look_ = std::min(next_look_, trigger.used);
        } else {
            wake = std::min(wake, std::max(trigger.not_before, now() + 1ns));
        }
    }
    next_look_ += 4 * kib;
    wait_until(wake == never ? never : Duration{align_up(wake.count(), traits_.poll.count())});
}

void ConcurrentCompactor::background_done() {
    if (phase_ == Phase::marking) return end_marking();
    if (phase_ == Phase::moving) return end_cycle();
    for (const Trigger& trigger : triggers()) {
        if (usage().used() < trigger.used || now() < trigger.not_before) continue;
        because({Reason::Rule::occupancy, usage().used(), trigger.used});
        return begin_cycle(trigger.cycle);
    }
    plan();
}

bool ConcurrentCompactor::request_unloading_cycle(std::string_view cause) {
    if (!in_cycle()) begin_cycle({cause});
    return true;
}

void ConcurrentCompactor::short_pause(std::string_view name, bool starts_cycle) {
    if (silent_) return;
    Pause pause = begin_pause(Pause::Kind::phase, name);
    pause.starts_cycle = starts_cycle;
    pause.minor = !cycle_.covers_old;
    pause.trigger = cycle_.cause.empty() ? cycle_.prepares : cycle_.cause;
    pause.clears_soft_references = cycle_.clears_soft_references;
    end_pause(pause, traits_.pause_nanos);
}

void ConcurrentCompactor::begin_cycle(const Cycle& cycle) {
    cycle_ = cycle;
    cycle_start_ = now();
    phase_ = Phase::marking;
    next_look_ = unlimited;
    cycle_began(cycle);
    fresh_.move_all_to(traits_.generational ? young.eden() : old);
    marked_ = lifetimes;
    live_ = young.live(lifetimes);
    if (cycle.covers_old) {
        live_ += old.live(lifetimes);
        classes.begin_marking(Coverage(old));
    }
    short_pause("Mark Start", true);
    const double class_nanos = cycle.covers_old ? vm.costs["concurrent_per_class"] * real(classes.usage().classes) : 0;
    work_concurrently(vm.costs["concurrent_base"] + traits_.mark_per_object * live_.objects + class_nanos);
}

void ConcurrentCompactor::end_marking() {
    short_pause("Mark End", false);
    Count unloaded = 0;
    if (cycle_.covers_old) {
        unloaded = classes.finish_marking(cycle_.clears_soft_references ? -1 : free_heap(), traits_.unloads);
        marked_.learn_unloaded(lifetimes);
    }
    phase_ = Phase::moving;
    work_concurrently(vm.costs["concurrent_base"] + traits_.move_per_object * live_.objects +
                      traits_.unload_per_class * real(unloaded));
}

void ConcurrentCompactor::end_cycle() {
    short_pause("Relocate", false);
    const HeapUsage before = usage();
    if (cycle_.covers_old) {
        old.sweep(marked_);
        classes.purge();
        classes.resize_metaspace();
    }
    const Bytes old_freed = before.old - usage().old;
    if (traits_.generational) {
        // The less of the heap the young survivors fill, and the less is allocated meanwhile, the longer they stay.
        const Bytes live = std::max<Bytes>(young.live(marked_).bytes, 1);
        const double pressure = std::clamp(16 * ratio(fresh_.used(), young.used() - live + 1), 2.0, 16.0);
        const Count threshold = whole(std::log(ratio(traits_.capacity, live)) / std::log(pressure) + 0.5);
        young.scavenge(marked_, cycle_.clears_soft_references ? 0 : std::clamp<Count>(threshold, 1, 14), unlimited,
                       old);
        minor.freed.add(real(before.used() - usage().used() - old_freed));
    }
    History& history = cycle_.covers_old ? major : minor;
    if (cycle_.covers_old) {
        major.freed.add(real(old_freed));
        old_after_major = before.old - old_freed;
    }
    history.seconds.add(seconds(now() - cycle_start_));
    history.ended = now();
    history.used_after = usage().used();
    note_free_heap();
    phase_ = Phase::idle;
    if (!silent_) vm.timeline.emit(CycleEnded{traits_.logs_cause_on_cycle ? cycle_.cause : "", usage()});
    plan();
}

void ConcurrentCompactor::stall_until_done() {
    while (in_cycle()) {
        vm.timeline.stop_the_world(background().work, AllocationStall{});
        background_done();
    }
}

void ConcurrentCompactor::run_cycle_for_caller(const Cycle& cycle) {
    stall_until_done();
    begin_cycle(cycle);
    if (cycle.cause != cause::system_gc) stall_until_done();
}

double ConcurrentCompactor::finish_at_once(const Cycle& otherwise) {
    double nanos = 0;
    silent_ = true;
    if (!in_cycle()) begin_cycle(otherwise);
    while (in_cycle()) {
        nanos += real(background().work.count()) * speedup(background().threads);
        background_done();
    }
    silent_ = false;
    return nanos;
}

}  // namespace jvmsim
