#include "models/collectors/g1/g1.hpp"

namespace jvmsim::g1 {

bool G1::may_request_marking() const { return cycle_ == Cycle::none && next_pauses_ == Pauses::young; }

bool G1::mixing_is_worthwhile() const {
    if (old_.candidates() == 0) return false;
    return vm.jdk.g1.prunes_candidates ||
           old_.reclaimable() > scaled(committed_ * region_size_, vm.flags.share("G1HeapWastePercent"));
}

Count G1::least_per_mixed(Count candidates) const {
    return divide_up(candidates, std::max<Count>(vm.flags.integer("G1MixedGCCountTarget"), 1));
}

bool G1::request_unloading_cycle(std::string_view cause) {
    if (!vm.flags.on("ClassUnloadingWithConcurrentMark") || !vm.flags.on("ClassUnloading")) return false;
    if (cycle_ == Cycle::none || vm.jdk.g1.metadata_request_lingers) marking_requested_ = true;
    if (cycle_ == Cycle::none) evacuate(cause);
    return true;
}

void G1::system_gc() {
    if (!vm.flags.on("ExplicitGCInvokesConcurrent")) return collect_fully(cause::system_gc, false);
    if (cycle_ != Cycle::none) return;
    next_pauses_ = Pauses::young;
    marking_requested_ = true;
    evacuate(cause::system_gc);
}

void G1::request_marking(Bytes more) {
    marking_requested_ = true;
    marking_reason_ = {Reason::Rule::occupancy, tenured_regions() * region_size_ + more, marking_threshold()};
}

void G1::begin_marking(std::string_view cause) {
    marking_requested_ = false;
    const double bitmap_nanos = vm.costs["g1_clear_bitmap_per_byte"] * real(committed_ * region_size_);
    if (vm.jdk.g1.undoes_needless_marking && cause == cause::humongous &&
        tenured_regions() * region_size_ <= marking_threshold()) {
        cycle_ = Cycle::clearing;
        vm.timeline.emit(PhaseBegan{PhaseBegan::Phase::undo});
        return work_concurrently(bitmap_nanos);
    }
    cycle_ = Cycle::marking;
    trigger_.marking_began(mutator_clock());
    marked_ = lifetimes;
    old_.begin_marking();
    if (vm.jdk.g1.traces_promoted) classes.cover_references(old_.coverage());
    marked_objects_ = old_.live(lifetimes).objects;
    const double objects = marked_objects_ + young_.live(lifetimes).objects;
    work_concurrently(vm.costs["concurrent_base"] + vm.costs["concurrent_mark_per_object"] * objects +
                      vm.costs["concurrent_per_class"] * real(classes.usage().classes));
}

void G1::background_done() {
    switch (cycle_) {
        case Cycle::marking: return remark();
        case Cycle::rebuilding: return cleanup();
        case Cycle::clearing: vm.timeline.emit(CycleEnded{"", usage()}); break;
        case Cycle::none: break;
    }
    cycle_ = Cycle::none;
    wait_until(never);
}

void G1::remark() {
    Pause pause = begin_pause(Pause::Kind::phase, "Remark", workers());
    const Count unloaded = classes.finish_marking(free_heap(), vm.flags.on("ClassUnloadingWithConcurrentMark"));
    marked_.learn_unloaded(lifetimes);
    if (vm.jdk.g1.frees_at_remark) reclaim_after_marking();
    if (vm.jdk.g1.resizes_at_remark)
        commit(heap_sizing_.size_for(used_regions() * region_size_, committed_ * region_size_));
    stop(pause, vm.costs["g1_remark_base"] + unloading_nanos(unloaded) +
                    vm.costs["g1_remark_per_class"] * real(classes.usage().classes) / speedup(pause.workers));
    cycle_ = Cycle::rebuilding;
    work_concurrently(vm.jdk.g1.frees_at_remark ? vm.costs["concurrent_mark_per_object"] * marked_objects_ / 3 : 0);
}

void G1::reclaim_after_marking() {
    old_.free_dead(marked_);
    humongous_.free_dead(marked_);
    tenured_after_last_pause_ = std::min(tenured_after_last_pause_, tenured_regions());
    classes.purge();
    classes.resize_metaspace();
}

void G1::cleanup() {
    Pause pause = begin_pause(Pause::Kind::phase, "Cleanup", workers());
    if (!vm.jdk.g1.frees_at_remark) reclaim_after_marking();
    old_.choose_candidates(vm.flags.share("G1MixedGCLiveThresholdPercent"));
    if (vm.jdk.g1.prunes_candidates) {
        old_.prune_candidates(scaled(committed_ * region_size_, vm.flags.share("G1HeapWastePercent")),
                              vm.jdk.g1.keeps_some_candidates ? least_per_mixed(old_.candidates()) : 0);
    }
    candidates_at_start_ = old_.candidates();
    if (mixing_is_worthwhile() || !vm.jdk.g1.marking_waits_for_mixed) {
        next_pauses_ = Pauses::last_before_mixed;
    } else {
        old_.abandon_candidates();
        trigger_.marking_led_nowhere();
    }
    stop(pause, vm.costs["g1_per_region"] * real(committed_) / 10);
    cycle_ = Cycle::clearing;
    work_concurrently(vm.costs["g1_clear_bitmap_per_byte"] * real(committed_ * region_size_));
}

void G1::collect_fully(std::string_view cause, bool clear_soft_references) {
    Pause pause = begin_pause(Pause::Kind::full, cause, vm.jdk.g1.parallel_full_gc ? workers() : 1);
    const Duration start = now();
    pause.aborts_cycle = cycle_ == Cycle::marking || cycle_ == Cycle::rebuilding;
    cycle_ = Cycle::none;
    wait_until(never);
    next_pauses_ = Pauses::young;
    marking_requested_ = false;
    trigger_.marking_led_nowhere();

    const Count unloaded = unload_everywhere(clear_soft_references);
    Space all;
    // A region that is almost all live is not worth moving, and keeps its garbage until the last resort.
    const bool skips = vm.jdk.g1.skips_dense_regions && !clear_soft_references;
    old_.move_sparse_to(all, lifetimes, skips ? scaled(region_size_, 0.95) : unlimited);
    young_.move_all_to(all);
    eden_waste_ = survivor_waste_ = 0;
    all.sweep(lifetimes);
    old_.fill(all);
    const Census live = old_.live(lifetimes);
    old_.close_region();
    humongous_.free_dead(lifetimes);
    note_free_heap();
    commit(heap_sizing_.size_for(used_regions() * region_size_, committed_ * region_size_));
    tenured_after_last_pause_ = tenured_regions();

    const PauseCosts costs{vm.costs["g1_full_base"], vm.costs["g1_full_per_byte"], vm.costs["g1_full_per_object"],
                           vm.costs["g1_full_per_class"]};
    stop(pause, full_nanos(costs, live, unloaded, pause.workers));
    heap_sizing_.record({start, now()});
    // The marking thread has yet to notice that its cycle was aborted, so no new one can be asked for.
    if (vm.jdk.g1.marking_waits_for_mixed && !pause.aborts_cycle) advance_pause_kind();
    size_young();
}

}  // namespace jvmsim::g1
