#include "models/collectors/cms.hpp"

namespace jvmsim {

Cms::Cms(const Context& context)
    : Serial(context, PaddedAverage(50, 1),
             {context.vm.costs["parnew_young_base"], context.vm.costs["parnew_young_per_byte"],
              context.vm.costs["parnew_young_per_object"], context.vm.costs["parnew_young_per_class"]},
             {context.vm.costs["cms_full_base"], context.vm.costs["cms_full_per_byte"],
              context.vm.costs["cms_full_per_object"], context.vm.costs["cms_full_per_class"]}) {
    go_idle();
}

Outcome Cms::make_room(Bytes object_size) {
    if (!goes_to_old(object_size) || heap_is_tight || !expand_old_for(object_size))
        return Serial::make_room(object_size);
    after_direct_expansion();
    return Outcome::completed;
}

void Cms::system_gc() {
    if (!vm.flags.on("ExplicitGCInvokesConcurrent") && !vm.flags.on("ExplicitGCInvokesConcurrentAndUnloadsClasses")) {
        return Serial::system_gc();
    }
    explicit_request_ = true;
    if (heap_is_tight || !scavenge(cause::system_gc)) Serial::system_gc();
}

bool Cms::request_unloading_cycle(std::string_view /*cause*/) {
    // This only sets a flag. The background thread reads it after the next collection, or when its wait ends.
    metadata_pressure_ = vm.flags.on("CMSClassUnloadingEnabled") && vm.flags.on("ClassUnloading");
    return metadata_pressure_;
}

void Cms::after_scavenge(const Pause& pause) {
    scavenge_period_.add(seconds(now() - std::exchange(last_scavenge_, now())));
    promoted_bytes_.add(real(pause.promoted));
    sampling_eden_ = true;
    if (pause.ran_out_of_space) old_capacity = old_limit;
    ++scavenges_in_preclean_;
    if (phase_ == Phase::idle || phase_ == Phase::precleaning) wait_until(now());
}

void Cms::before_full(Pause& pause) {
    pause.aborts_cycle = phase_ != Phase::idle;
    if (pause.aborts_cycle) metadata_pressure_ = false;
    if (!promotion_likely_fits(old_limit)) old_capacity = old_limit;
    phase_ = Phase::idle;
    // The background thread needs a moment between collections to reset, and only then looks again.
    background() = {.threads = 1, .work = from_nanos(vm.costs["cms_reset"])};
}

Reason Cms::due() const {
    using enum Reason::Rule;
    const double full = ratio(old.used(), old_capacity);
    const double given = vm.flags.share("CMSInitiatingOccupancyFraction");
    const double initiating = given >= 0 ? given : 1 - 0.2 * vm.flags.share("MinHeapFreeRatio");
    if (explicit_request_) return {explicit_request};
    if (full > initiating) return {occupancy, old.used(), scaled(old_capacity, initiating)};
    if (!promotion_likely_fits(old_limit)) return promotion_risk(old_limit);
    if (metadata_pressure_) return {metadata};
    if (vm.flags.on("UseCMSInitiatingOccupancyOnly")) return {};
    if (expanded_for_allocation_) return {expanded};
    if (cycle_seconds_.samples() == 0 || scavenge_period_.samples() == 0)
        return {full >= 0.5 ? first_cycle : none, old.used(), old_capacity / 2};
    const double free = real(old_capacity - old.used()) - std::min(promotion.padded(), real(young_capacity));
    const double seconds_until_full = 0.9 * free / (promoted_bytes_.mean() / scavenge_period_.mean() + 1);
    const double needed = cycle_seconds_.mean() + scavenge_period_.mean();
    return {needed > seconds_until_full ? race : none, whole(needed * 1e9),
            whole(std::max(seconds_until_full, 0.0) * 1e9)};
}

void Cms::background_done() {
    switch (phase_) {
        case Phase::idle: return poll();
        case Phase::marking: return begin_preclean();
        case Phase::precleaning: return preclean();
        case Phase::sweeping: return finish_sweep();
    }
}

void Cms::poll() {
    if (std::exchange(purge_pending_, false)) classes.purge();
    const Reason reason = due();
    if (reason.rule == Reason::Rule::none) return go_idle();
    because(reason);
    initial_mark();
}

void Cms::go_idle() {
    phase_ = Phase::idle;
    const Duration wait = vm.flags["CMSWaitDuration"] > 0 ? vm.flags.millis("CMSWaitDuration") : 1s;
    wait_until(now() + std::max<Duration>(wait, 10ms));
}

double Cms::young_scan_nanos(int workers) const {
    return (vm.costs["cms_mark_per_young_byte"] * real(young.used()) +
            vm.costs["cms_mark_per_young_object"] * young.live(lifetimes).objects) /
           speedup(workers);
}

void Cms::initial_mark() {
    Pause pause = begin_pause(Pause::Kind::phase, "CMS Initial Mark", vm.jdk.parallel_initial_mark ? workers() : 1);
    pause.starts_cycle = true;
    cycle_start_ = now();
    phase_ = Phase::marking;
    unloading_ = vm.flags.on("CMSClassUnloadingEnabled") ||
                 (explicit_request_ && vm.flags.on("ExplicitGCInvokesConcurrentAndUnloadsClasses"));
    explicit_request_ = expanded_for_allocation_ = false;
    marked_ = lifetimes;
    // The young generation is a root, dead objects and all.
    classes.begin_marking(Coverage(settled_));
    classes.cover_references(Coverage(old));
    end_pause(pause, vm.costs["cms_mark_base"] + young_scan_nanos(pause.workers));
    const Census live = old.live(marked_);
    work_concurrently(vm.costs["concurrent_base"] + vm.costs["concurrent_mark_per_object"] * live.objects);
}

/// The collector sees eden by whole allocation buffers, of which each thread gets about fifty between scavenges.
double Cms::eden_occupancy() const {
    const Bytes buffer = std::max<Bytes>(eden_capacity / 50 / vm.threads, 1);
    return ratio(align_up(young.eden().used() + 1, buffer), eden_capacity);
}

void Cms::begin_preclean() {
    vm.timeline.emit(PhaseBegan{PhaseBegan::Phase::preclean});
    if (eden_occupancy() * real(eden_capacity) <= vm.flags["CMSScheduleRemarkEdenSizeThreshold"]) return remark();
    phase_ = Phase::precleaning;
    vm.timeline.emit(PhaseBegan{PhaseBegan::Phase::abortable_preclean});
    sampling_eden_ = eden_occupancy() < vm.flags.share("CMSScheduleRemarkEdenPenetration") / 5;
    preclean_deadline_ = now() + vm.flags.millis("CMSMaxAbortablePrecleanTime");
    preclean_gets_lucky_ = now() + vary(vm.costs["cms_preclean_luck"], 3);
    scavenges_in_preclean_ = 0;
    preclean();
}

void Cms::preclean() {
    const bool midway = sampling_eden_ && eden_occupancy() > vm.flags.share("CMSScheduleRemarkEdenPenetration");
    const bool lucky = scavenges_in_preclean_ >= 2 && now() >= preclean_gets_lucky_;
    if (midway || lucky || now() >= preclean_deadline_ || !promotion_likely_fits(old_limit)) {
        return remark();
    }
    wait_until(now() + std::max<Duration>(from_nanos(vm.costs["cms_preclean_interval"]), 1ms));
}

void Cms::remark() {
    phase_ = Phase::sweeping;
    if (vm.flags.on("CMSScavengeBeforeRemark") && !heap_is_tight && !scavenge("CMS Final Remark")) {
        return collect_fully(cause::allocation, false);
    }
    Pause pause = begin_pause(Pause::Kind::phase, "CMS Final Remark", workers());
    const Count unloaded = classes.finish_marking(free_heap(), unloading_);
    marked_.learn_unloaded(lifetimes);
    end_pause(pause, vm.costs["cms_remark_base"] + unloading_nanos(unloaded) +
                         vm.costs["cms_remark_per_class"] * real(classes.usage().classes) +
                         young_scan_nanos(pause.workers));
    // One thread sweeps, however many mark.
    background() = {
        .threads = 1,
        .work = from_nanos(vm.costs["concurrent_base"] + vm.costs["cms_sweep_per_byte"] * real(old.used()))};
}

void Cms::finish_sweep() {
    old.sweep(marked_);
    note_free_heap();
    grow_old_to_free_ratio();
    classes.resize_metaspace();
    // Metaspace is freed at the next safepoint, after the mark has been set from the old size.
    purge_pending_ = true;
    heap_is_tight = heap_is_tight && !promotion_likely_fits(old_limit);
    metadata_pressure_ = false;
    cycle_seconds_.add(seconds(now() - cycle_start_));
    vm.timeline.emit(CycleEnded{"", usage()});
    go_idle();
}

}  // namespace jvmsim
