#include "models/collectors/g1/g1.hpp"

namespace jvmsim::g1 {

G1::G1(const Context& context)
    : Collector(context),
      region_size_(vm.flags.integer("G1HeapRegionSize")),
      most_regions_(std::max<Count>(regions_of(vm.flags.integer("MaxHeapSize")) - vm.jdk.g1.pinned_archive_regions, 1)),
      committed_(std::min(regions_of(vm.flags.integer("InitialHeapSize")), most_regions_)),
      old_(region_size_),
      humongous_(region_size_),
      filler_(lifetimes.add_source(region_size_)),
      predictor_(region_size_, static_cast<int>(std::min<Count>(vm.flags.integer("ParallelGCThreads"), 8)),
                 vm.jdk.g1.forgets_seed_cost),
      young_sizing_(vm, predictor_),
      heap_sizing_(vm),
      trigger_(vm.flags) {
    size_young();
}

HeapUsage G1::usage() const {
    const Count survivors = survivor_regions();
    return {young_.used(),
            old_.used() + humongous_.used(),
            committed_ * region_size_,
            young_target_.regions * region_size_,
            young_.survivors(),
            std::max<Count>(young_target_.regions - survivors, 0) * region_size_,
            survivors * region_size_,
            {static_cast<int>(eden_regions()), static_cast<int>(survivors), static_cast<int>(old_.count()),
             static_cast<int>(humongous_.regions())}};
}

Count G1::used_regions() const { return eden_regions() + survivor_regions() + tenured_regions(); }

void G1::commit(Bytes size) { committed_ = std::min(std::max(regions_of(size), used_regions()), most_regions_); }

bool G1::place_in_old(const Cohort& cohort) {
    if (regions_of(cohort.bytes.size()) > most_regions_) return false;
    Space objects;
    objects.add(cohort);
    old_.fill(objects);
    old_.close_region();
    commit(std::max(committed_ * region_size_, heap_sizing_.size_for(old_.used(), 0)));
    tenured_after_last_pause_ = tenured_regions();
    size_young();
    return true;
}

Count G1::eden_limit() const {
    const Count free = committed_ - used_regions();
    return std::min({young_target_.regions - survivor_regions(), eden_regions() + free, eden_before_preventive_});
}

/// An object never spans two regions, so on average half of one is lost at the end of each.
double G1::eden_waste_share(Bytes object_size) const { return tlab_waste / 2 + ratio(object_size, region_size_) / 4; }

Count G1::humongous_before_marking(Bytes object_size) const {
    if (!may_request_marking()) return unlimited;
    const Bytes spare = marking_threshold() - tenured_regions() * region_size_ - object_size;
    const Count objects = spare < 0 ? 0 : spare / (humongous_.regions_for(object_size) * region_size_) + 1;
    return std::max<Count>(objects, humongous_checked_ ? 1 : 0);
}

Bytes G1::room(Bytes object_size) const {
    if (humongous_.is_humongous(object_size)) {
        const Count fitting = std::max<Count>(most_regions_ - used_regions(), 0) / humongous_.regions_for(object_size);
        return std::min(fitting, humongous_before_marking(object_size)) * object_size;
    }
    const Bytes free = eden_limit() * region_size_ - young_.eden().used() - eden_waste_;
    return std::max<Bytes>(scaled(free, 1 / (1 + eden_waste_share(object_size))), 0);
}

void G1::place(const Cohort& cohort, Bytes object_size) {
    if (humongous_.is_humongous(object_size)) {
        humongous_.add(cohort, object_size);
        humongous_checked_ = false;
        committed_ = std::max(committed_, used_regions());
    } else {
        young_.eden().add(cohort);
        eden_waste_ += scaled(cohort.bytes.size(), eden_waste_share(object_size));
    }
}

bool G1::fits_after_expansion(Bytes object_size) {
    if (!fits(object_size) && !humongous_.is_humongous(object_size)) commit((committed_ + 1) * region_size_);
    return fits(object_size);
}

Outcome G1::make_room(Bytes object_size) {
    const bool humongous = humongous_.is_humongous(object_size);
    if (humongous && humongous_before_marking(object_size) == 0) {
        request_marking(object_size);
        evacuate(cause::humongous);
    }
    humongous_checked_ = humongous;
    // Before JDK 11, the allocation is tried in a new buffer and then outside one, each with a pause of its own.
    const int pauses = humongous ? 1 : vm.jdk.g1.pauses_before_full;
    for (int pause = 0; pause < pauses && !fits(object_size); ++pause) {
        const bool preventive = eden_regions() >= eden_before_preventive_;
        evacuate(humongous ? cause::humongous : preventive ? cause::preventive : cause::evacuation);
    }
    for (const bool clear_soft_references : {false, true}) {
        if (fits_after_expansion(object_size)) return Outcome::completed;
        because({Reason::Rule::no_room, object_size});
        collect_fully(vm.jdk.g1.full_cause, clear_soft_references);
    }
    return fits_after_expansion(object_size) ? Outcome::completed : Outcome::oom_heap;
}

Duration G1::stop(Pause& pause, double nanos) {
    const Duration length = end_pause(pause, nanos);
    paused_ += length;
    return length;
}

void G1::evacuate(std::string_view cause) {
    const bool starts_marking = marking_requested_ && cycle_ == Cycle::none &&
                                (next_pauses_ == Pauses::young || !vm.jdk.g1.marking_waits_for_mixed);
    if (starts_marking) next_pauses_ = Pauses::young;
    const bool mixed = next_pauses_ == Pauses::mixed;
    Pause pause = begin_pause(mixed ? Pause::Kind::mixed : Pause::Kind::young, cause, workers());
    pause.starts_cycle = starts_marking;
    pause.prepares_mixed = next_pauses_ == Pauses::last_before_mixed;
    if (starts_marking) pause.reason = std::exchange(marking_reason_, {});
    const Duration start = now();
    const Count eden = eden_regions();
    const Count humongous_before = humongous_.regions();

    classes.scavenge(young_.coverage(), free_heap());
    // This pause marks every loader that it copies, so a loader can die only if it is old already.
    if (starts_marking) classes.begin_marking(old_.coverage());
    const Bytes eden_survivors = young_.eden().live(lifetimes).bytes;
    // The oldest region of the first eden is the one that start-up filled.
    const double oldest_share =
        paused_ == 0ns ? 1 / (1 + vm.costs["start_up_garbage"]) : young_.eden().live_share_of_oldest(lifetimes);
    Space collection_set;
    const Count old_taken = mixed ? add_old_regions(collection_set) : 0;
    const Census copied = copy_live(pause, collection_set);
    if (vm.jdk.g1.eager_reclaim) humongous_.free_dead(lifetimes);
    note_free_heap();

    const PauseCosts costs{
        vm.costs["g1_young_base"] + vm.costs["g1_per_region"] * real(eden + old_taken) / speedup(pause.workers),
        vm.costs["g1_young_per_byte"], vm.costs["g1_young_per_object"], vm.costs["g1_young_per_class"]};
    const double expected = young_nanos(costs, copied, pause.workers);
    const double fixed = young_nanos(costs, {}, pause.workers);
    const double slowdown = real(stop(pause, expected).count()) / std::max(expected, 1.0);
    if (!pause.ran_out_of_space) {
        predictor_.record(fixed * slowdown, (expected - fixed) * slowdown, copied.bytes, eden);
        predictor_.record_survival(eden, eden_survivors, oldest_share);
        heap_sizing_.record({start, now()});
    }
    if (mixed) {
        trigger_.mixed_pause(mutator_clock());
    } else {
        const Count growth =
            old_.count() + std::min(humongous_before, humongous_.regions()) - tenured_after_last_pause_;
        trigger_.record_young_pause(std::max<Count>(growth, 0) * region_size_, mutator_clock() - last_pause_,
                                    young_target_.unrestrained * region_size_);
    }
    last_pause_ = mutator_clock();
    tenured_after_last_pause_ = tenured_regions();

    if (starts_marking) begin_marking(cause);
    advance_pause_kind();
    commit(committed_ * region_size_ + heap_sizing_.expansion(committed_ * region_size_));
    size_young();
}

/// At least an eighth of the candidates, then more while the pause goal has time left.
Count G1::add_old_regions(Space& collection_set) {
    const Count least = least_per_mixed(candidates_at_start_);
    const Count most = divide_up(committed_ * vm.flags.integer("G1OldCSetRegionThresholdPercent"), 100);
    double time_left = vm.flags["MaxGCPauseMillis"] * 1e6 - predictor_.fixed_nanos() -
                       predictor_.eden_nanos(eden_regions()) - predictor_.copy_nanos(young_.survivors());
    Count taken = 0;
    for (; taken < std::max(least, most) && mixing_is_worthwhile(); ++taken) {
        time_left -= predictor_.copy_nanos(old_.next_candidate_live());
        if (taken >= least && time_left < 0) break;
        old_.take_candidate(collection_set);
    }
    return taken;
}

Census G1::copy_live(Pause& pause, Space& collection_set) {
    const Count from_regions = eden_regions() + survivor_regions() + regions_of(collection_set.used());
    const Count free = std::max<Count>(most_regions_ - tenured_regions() - from_regions, 0);
    const Count wanted_survivors = divide_up(young_target_.regions, vm.flags.integer("SurvivorRatio"));
    const Count threshold =
        young_.tenuring_threshold(scaled(wanted_survivors * region_size_, vm.flags.share("TargetSurvivorRatio")),
                                  vm.flags.integer("MaxTenuringThreshold"));

    // Short-lived objects are alive only in the newest regions of eden.
    const Count regions_with_live =
        from_regions - scaled(eden_regions(), 1 - young_.eden().widest_live_share(lifetimes));

    Census copied = collection_set.sweep(lifetimes);
    const Bytes from_old = collection_set.used();
    const Count to_space = std::min(wanted_survivors, free) * region_size_;
    const YoungGeneration::Scavenge scavenge =
        young_.scavenge(lifetimes, threshold, to_space - plab_waste(to_space, pause.workers) / 2, collection_set);
    copied += scavenge.copied;
    pause.tenuring_threshold = threshold;
    pause.survivors_overflowed = scavenge.overflowed;
    eden_waste_ = 0;
    survivor_waste_ = std::min(plab_waste(young_.survivors(), pause.workers), to_space - young_.survivors());
    pause.promoted = collection_set.used() - from_old;

    const Bytes old_room = (free - survivor_regions()) * region_size_ + old_.open_room();
    const Bytes stranded = collection_set.used() - old_room;
    pause.ran_out_of_space = stranded > 0;
    if (pause.ran_out_of_space) {
        // Objects with nowhere to go stay put, and their regions become old, garbage and all.
        const Count kept = std::min(regions_with_live, scaled(regions_with_live, ratio(stranded, copied.bytes)) + 1);
        add_garbage(collection_set, kept * region_size_ - stranded);
    } else {
        add_garbage(collection_set, std::min(plab_waste(collection_set.used(), pause.workers), -stranded));
    }
    const Count before = used_regions() - survivor_regions();
    old_.fill(collection_set);
    // The copies needed their regions while the originals were still there.
    committed_ = std::clamp(std::max(used_regions(), before) + from_regions, committed_, most_regions_);
    return copied;
}

/// Each worker copies into a buffer of its own, whose unused end is lost when the pause is over.
Bytes G1::plab_waste(Bytes copied, int workers) const {
    return std::min(scaled(copied, 0.8), scaled(workers * region_size_, vm.jdk.g1.plab_waste));
}

void G1::add_garbage(Space& space, Bytes size) {
    const Cohort garbage = lifetimes.make(filler_, std::max<Bytes>(size, 0));
    lifetimes.die(filler_, garbage.bytes);
    space.add(garbage);
}

void G1::advance_pause_kind() {
    if (may_request_marking() && tenured_regions() * region_size_ > marking_threshold()) request_marking();
    if (next_pauses_ == Pauses::young) return;
    if (mixing_is_worthwhile()) {
        next_pauses_ = Pauses::mixed;
        return;
    }
    next_pauses_ = Pauses::young;
    old_.abandon_candidates();
    trigger_.marking_led_nowhere();
    if (vm.jdk.g1.marking_waits_for_mixed && tenured_regions() * region_size_ > marking_threshold()) {
        request_marking();
    }
}

void G1::size_young() {
    const bool mixed = next_pauses_ == Pauses::mixed;
    double other_nanos = predictor_.copy_nanos(young_.survivors());
    if (mixed) other_nanos += predictor_.copy_nanos(old_.next_candidate_live() * least_per_mixed(candidates_at_start_));
    const Count survivors = survivor_regions();
    young_target_ = young_sizing_.target({committed_, committed_ - used_regions(), survivors}, mixed, other_nanos);
    if (!vm.flags.on("G1UsePreventiveGC")) return;
    // Collect early rather than take a region that the survivors are expected to need.
    const Count free = most_regions_ - used_regions();
    const auto needed = [&](Count eden) {
        return regions_of(scaled(predictor_.surviving(eden) + young_.survivors(), 1.1));
    };
    eden_before_preventive_ = std::min(young_target_.regions, free);
    while (eden_before_preventive_ > 1 && eden_before_preventive_ + needed(eden_before_preventive_) > free) {
        --eden_before_preventive_;
    }
    if (eden_before_preventive_ >= young_target_.regions - survivors || free < 2) eden_before_preventive_ = unlimited;
}

}  // namespace jvmsim::g1
