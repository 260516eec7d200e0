#include "models/collectors/two_generations.hpp"

namespace jvmsim {

TwoGenerations::TwoGenerations(const Context& context, PaddedAverage promotion)
    : Collector(context),
      young_capacity(vm.flags.integer("NewSize")),
      old_capacity(std::clamp(vm.flags.integer("InitialHeapSize") - young_capacity, 64 * kib,
                              std::max(vm.flags.integer("MaxHeapSize") - vm.flags.integer("MaxNewSize"), 64 * kib))),
      old_initial(old_capacity),
      old_limit(std::max(vm.flags.integer("MaxHeapSize") - vm.flags.integer("MaxNewSize"), old_capacity)),
      tenuring_threshold(vm.flags.integer("MaxTenuringThreshold")),
      promotion(promotion) {}

Bytes TwoGenerations::eden_room() const {
    return std::max<Bytes>(eden_capacity + eden_extension - tlab_tails_ - young.eden().used(), 0);
}

Bytes TwoGenerations::room(Bytes object_size) const {
    return goes_to_old(object_size) ? old_capacity - old.used() : eden_room();
}

void TwoGenerations::place(const Cohort& cohort, Bytes object_size) {
    (goes_to_old(object_size) ? old : young.eden()).add(cohort);
}

HeapUsage TwoGenerations::usage() const {
    return {young.used(),  old.used(),         young_capacity + old_capacity, young_capacity, young.survivors(),
            eden_capacity, survivor_capacity()};
}

bool TwoGenerations::expand_old_for(Bytes bytes) {
    if (old.used() + bytes > old_capacity) {
        old_capacity = std::min(align_up(old.used() + bytes, 192 * kib), old_limit);
    }
    return old.used() + bytes <= old_capacity;
}

bool TwoGenerations::place_in_old(const Cohort& cohort) {
    // Start-up's own collections would have left it with room to spare.
    expand_old_for(cohort.bytes.size() * 5 / 3);
    Space all;
    all.add(cohort);
    all.move_to(old, old_capacity);
    all.move_all_to(young.eden());
    if (young.eden().used() > 0) {
        young_capacity = vm.flags.integer("MaxNewSize");
        split_young();
    }
    return young.eden().used() <= eden_capacity;
}

bool TwoGenerations::promotion_likely_fits(Bytes capacity) const {
    const Reason risk = promotion_risk(capacity);
    return risk.value <= risk.limit;
}

Reason TwoGenerations::promotion_risk(Bytes capacity) const {
    return {Reason::Rule::promotion_at_risk, std::min(whole(promotion.padded()), young.used()), capacity - old.used()};
}

YoungGeneration::Scavenge TwoGenerations::copy_survivors(Pause& pause, Bytes to_space) {
    // A reference that this scavenge promotes is outside the collected area by the time it is looked at.
    classes.scavenge(young.coverage(tenuring_threshold), free_heap());
    const YoungGeneration::Scavenge result = young.scavenge(lifetimes, tenuring_threshold, to_space, promoted_);
    pause.tenuring_threshold = tenuring_threshold;
    pause.survivors_overflowed = result.overflowed;
    pause.ran_out_of_space = !expand_old_for(promoted_.used());
    pause.promoted = std::min(promoted_.used(), old_capacity - old.used());
    if (pause.ran_out_of_space) because({Reason::Rule::promotion_failed});
    promoted_.move_to(old, pause.promoted);
    promoted_.move_all_to(young.eden());
    tlab_tails_ = scaled(eden_capacity, tlab_waste);
    promotion.add(real(pause.promoted), pause.promoted > 0);
    return result;
}

Census TwoGenerations::compact() {
    young.move_all_to(promoted_);
    Census live = old.sweep(lifetimes);
    live += promoted_.sweep(lifetimes);
    promoted_.move_to(old, old_capacity - old.used());
    promoted_.move_all_to(young.eden());
    tlab_tails_ = scaled(std::max<Bytes>(eden_capacity - young.eden().used(), 0), tlab_waste);
    note_free_heap();
    return live;
}

}  // namespace jvmsim
