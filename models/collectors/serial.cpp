#include "models/collectors/serial.hpp"

namespace jvmsim {

namespace {
constexpr Bytes alignment = 64 * kib;
constexpr Bytes least_resize = 192 * kib;
}  // namespace

Serial::Serial(const Context& context)
    : Serial(context, PaddedAverage(10, 3),
             {context.vm.costs["serial_young_base"], context.vm.costs["serial_young_per_byte"],
              context.vm.costs["serial_young_per_object"], context.vm.costs["serial_young_per_class"]},
             {context.vm.costs["serial_full_base"], context.vm.costs["serial_full_per_byte"],
              context.vm.costs["serial_full_per_object"], context.vm.costs["serial_full_per_class"]}) {}

Serial::Serial(const Context& context, PaddedAverage promotion, PauseCosts young_costs, PauseCosts full_costs)
    : TwoGenerations(context, promotion), young_costs_(young_costs), full_costs_(full_costs) {
    split_young();
}

void Serial::split_young() {
    const Bytes survivor = young_capacity / (vm.flags.integer("SurvivorRatio") + 2);
    survivor_capacity_ = std::max(align_down(survivor, alignment), alignment);
    eden_capacity = young_capacity - 2 * survivor_capacity_;
}

bool Serial::goes_to_old(Bytes object_size) const {
    const Bytes pretenured = vm.flags.integer("PretenureSizeThreshold");
    // An object that fits in an allocation buffer is never offered for pretenuring.
    const bool outside_tlab = object_size > eden_capacity / 50 / std::max<Count>(vm.threads, 1);
    return object_size > scaled(eden_capacity, 1 - tlab_waste) ||
           (pretenured > 0 && object_size >= pretenured && outside_tlab) ||
           (heap_is_tight && eden_room() < object_size);
}

bool Serial::fits_after_expansion(Bytes object_size) {
    if (fits(object_size)) return true;
    if (!goes_to_old(object_size) || !expand_old_for(object_size)) return false;
    after_direct_expansion();
    return true;
}

Outcome Serial::make_room(Bytes object_size) {
    const Bytes capacity_before = old_capacity;
    const bool scavenged = !heap_is_tight && scavenge(cause::allocation);
    if (scavenged && fits(object_size) && !old_wants_collection(capacity_before)) return Outcome::completed;
    if (heap_is_tight) because(promotion_risk(old_limit));
    if (scavenged && fits(object_size)) because({Reason::Rule::old_grew, old_capacity, capacity_before});
    for (const bool clear_soft_references : {false, true}) {
        if (clear_soft_references || (scavenged && !fits(object_size))) because({Reason::Rule::no_room, object_size});
        collect_fully(cause::allocation, clear_soft_references);
        if (fits_after_expansion(object_size)) return Outcome::completed;
    }
    return Outcome::oom_heap;
}

bool Serial::old_wants_collection(Bytes capacity_before) const {
    return vm.jdk.full_gc_after_old_growth && (old_capacity > capacity_before || old_capacity - old.used() < 10'000);
}

bool Serial::scavenge(std::string_view cause) {
    Pause pause = begin_pause(Pause::Kind::young, cause, scavengers());
    if (!promotion_likely_fits(old_limit)) {
        because(pause.reason = promotion_risk(old_limit));
        if (vm.jdk.logs_declined_scavenge) end_pause(pause, 0);
        return false;
    }
    before_scavenge();
    const Census copied = copy_survivors(pause, survivor_capacity_).copied;
    tenuring_threshold = young.tenuring_threshold(scaled(survivor_capacity_, vm.flags.share("TargetSurvivorRatio")),
                                                  vm.flags.integer("MaxTenuringThreshold"));
    end_pause(pause, young_nanos(young_costs_, copied, pause.workers));
    after_scavenge(pause);
    return !pause.ran_out_of_space;
}

void Serial::collect_fully(std::string_view cause, bool clear_soft_references) {
    Pause pause = begin_pause(Pause::Kind::full, cause);
    before_full(pause);
    const Count unloaded = unload_everywhere(clear_soft_references);
    const Census live = compact();
    resize_generations();
    heap_is_tight = young.used() > 0 && !promotion_likely_fits(old_limit);
    eden_extension = heap_is_tight ? survivor_capacity_ : std::max<Bytes>(young.used() - eden_capacity, 0);
    end_pause(pause, full_nanos(full_costs_, live, unloaded, 1) +
                         vm.costs["full_per_dead_byte"] * real(pause.before.used() - live.bytes));
}

void Serial::grow_old_to_free_ratio() {
    const Bytes least = std::min(capacity_with_free(old.used(), vm.flags.share("MinHeapFreeRatio")), old_limit);
    if (least - old_capacity >= least_resize) old_capacity = least;
}

void Serial::resize_generations() {
    grow_old_to_free_ratio();
    const Bytes most = std::max(capacity_with_free(old.used(), vm.flags.share("MaxHeapFreeRatio")), old_initial);
    if (old_capacity <= most) {
        damper_.reset();
    } else if (const Bytes shrink = damper_.next(old_capacity - most); shrink >= least_resize) {
        old_capacity -= shrink;
    }
    const Bytes wanted = align_up(old_capacity / vm.flags.integer("NewRatio") + 5320 * (vm.threads + 1), alignment);
    const Bytes size = std::clamp(wanted, vm.flags.integer("NewSize"), vm.flags.integer("MaxNewSize"));
    if (size > young_capacity || young.used() == 0) young_capacity = size;
    split_young();
}

}  // namespace jvmsim
