#include "models/collectors/parallel.hpp"

#include "models/flags/ergonomics.hpp"

namespace jvmsim {
namespace {

constexpr Bytes alignment = space_alignment(CollectorKind::parallel);
constexpr int overhead_limit_threshold = 5;

Bytes survivor_of(Bytes young, Count ratio) { return std::max(align_down(young / ratio, alignment), alignment); }

}  // namespace

Parallel::Parallel(const Context& context)
    : TwoGenerations(context, PaddedAverage(10, 3)),
      policy_(vm.flags, young_capacity - 2 * first_survivor(), first_survivor(), old_capacity) {
    split_young();
    if (vm.flags.on("UseAdaptiveSizePolicy")) {
        tenuring_threshold = std::min(tenuring_threshold, vm.flags.integer("InitialTenuringThreshold"));
    }
}

Bytes Parallel::first_survivor() const { return survivor_of(young_capacity, vm.flags.integer("InitialSurvivorRatio")); }

void Parallel::split_young() {
    from_ = {young_capacity - first_survivor(), young_capacity};
    to_ = {from_.begin - from_.size(), from_.begin};
    eden_capacity = to_.begin;
}

bool Parallel::goes_to_old(Bytes object_size) const {
    return eden_room() < object_size && (object_size >= eden_capacity / 2 || room_after_full_gc_ < object_size);
}

bool Parallel::adapts(std::string_view cause) const {
    return vm.flags.on("UseAdaptiveSizePolicy") && cause != cause::system_gc;
}

Outcome Parallel::make_room(Bytes object_size) {
    const auto fits_after_expansion = [&] {
        return fits(object_size) || (goes_to_old(object_size) && expand_old_for(object_size));
    };
    if (fits_after_expansion()) return Outcome::completed;
    const bool scavenged = scavenge(cause::allocation);
    if (!scavenged || (vm.jdk.full_gc_follows_scavenge && promotion.padded() > real(old_capacity - old.used()))) {
        if (scavenged) because({Reason::Rule::promotion_at_risk, whole(promotion.padded()), old_capacity - old.used()});
        compact_heap(vm.jdk.parallel_full_cause, hopeless_collections_ == overhead_limit_threshold - 1);
        check_overhead_limit();
        if (hopeless_collections_ >= overhead_limit_threshold) {
            hopeless_collections_ = 0;
            return Outcome::oom_gc_overhead;
        }
    } else if (!fits_after_expansion()) {
        because({Reason::Rule::no_room, object_size});
        compact_heap(cause::allocation, false);
    }
    if (!fits_after_expansion()) compact_heap(cause::allocation, true);
    return fits_after_expansion() ? Outcome::completed : Outcome::oom_heap;
}

void Parallel::collect_fully(std::string_view cause, bool clear_soft_references) {
    if (vm.flags.on("ScavengeBeforeFullGC")) scavenge(cause);
    compact_heap(cause, clear_soft_references);
}

bool Parallel::scavenge(std::string_view cause) {
    if (const Bytes room = vm.jdk.guarantee_counts_uncommitted ? old_limit : old_capacity;
        !promotion_likely_fits(room)) {
        because(promotion_risk(room));
        return false;
    }
    const Duration start = now();
    Pause pause = begin_pause(Pause::Kind::young, cause, workers());
    const auto [copied, overflowed] = copy_survivors(pause, to_.size());
    std::swap(from_, to_);
    room_after_full_gc_ = unlimited;
    const PauseCosts costs{vm.costs["parallel_young_base"], vm.costs["parallel_young_per_byte"],
                           vm.costs["parallel_young_per_object"], vm.costs["parallel_young_per_class"]};
    end_pause(pause, young_nanos(costs, copied, pause.workers));
    policy_.record_pause(false, {start, now()}, cause != cause::system_gc);
    if (pause.ran_out_of_space) return false;
    policy_.record_survivors(young.survivors(), pause.promoted, overflowed);
    if (vm.flags.on("UseAdaptiveSizePolicy")) {
        const Bytes limit = vm.flags.integer("MaxNewSize");
        tenuring_threshold = policy_.adapt_survivors(tenuring_threshold, overflowed,
                                                     survivor_of(limit, vm.flags.integer("MinSurvivorRatio")));
        if (adapts(cause)) {
            policy_.adapt_eden(0, eden_capacity, limit - from_.size() - to_.size(), now());
            policy_.decay_growth(false);
        }
        resize_young();
    }
    return true;
}

void Parallel::compact_heap(std::string_view cause, bool clear_soft_references) {
    const Duration start = now();
    Pause pause = begin_pause(Pause::Kind::full, cause, vm.flags.on("UseParallelOldGC") ? workers() : 1);
    const Count unloaded = unload_everywhere(clear_soft_references);
    const Census live = compact();
    eden_extension = std::max<Bytes>(young.used() - eden_capacity, 0);
    room_after_full_gc_ = eden_room();
    const PauseCosts costs{vm.costs["parallel_full_base"], vm.costs["parallel_full_per_byte"],
                           vm.costs["parallel_full_per_object"], vm.costs["parallel_full_per_class"]};
    end_pause(pause, full_nanos(costs, live, unloaded, pause.workers));
    policy_.record_pause(true, {start, now()}, cause != cause::system_gc);
    if (!vm.flags.on("UseAdaptiveSizePolicy")) return;
    if (adapts(cause)) {
        policy_.adapt_eden(young.used(), eden_capacity, vm.flags.integer("MaxNewSize") - from_.size() - to_.size(),
                           now());
        policy_.adapt_headroom(old.used(), old_limit, eden_capacity, now());
        policy_.decay_growth(true);
    }
    const Bytes wanted = align_up(old.used() + policy_.headroom() + whole(promotion.padded()), alignment);
    old_capacity = std::clamp(wanted, old_initial, old_limit);
    if (vm.jdk.full_gc_resizes_young && young.used() == 0) resize_young();
}

void Parallel::resize_young() {
    const Bytes least =
        vm.flags.integer("MinHeapSize") < vm.flags.integer("InitialHeapSize") && !vm.flags.given("NewSize")
            ? 3 * alignment
            : vm.flags.integer("NewSize");
    const Bytes survivor = policy_.survivor();
    const Bytes wanted = policy_.eden() + 2 * survivor;
    const Bytes from_in_use = from_.begin + std::max(align_up(young.survivors(), alignment), alignment);
    const bool from_is_lower = from_.begin < to_.begin;
    const Bytes occupied = from_is_lower ? from_in_use + alignment : from_in_use;
    young_capacity = std::min(std::max({wanted, least, occupied}), vm.flags.integer("MaxNewSize"));
    if (from_is_lower) {
        to_ = {young_capacity - survivor, young_capacity};
        if (to_.begin < from_.end) from_.end = from_in_use;
        to_.begin = std::max(to_.begin, from_.end);
    } else {
        from_.end = std::min(from_.end, young_capacity);
        to_.end = std::max(std::min(young_capacity - survivor, from_.begin), 2 * alignment);
        to_.begin = std::max(to_.end - survivor, alignment);
    }
    const Bytes free_below = std::min(from_.begin, to_.begin);
    eden_capacity = wanted <= least ? free_below : std::min(policy_.eden(), free_below);
}

void Parallel::check_overhead_limit() {
    const double little = vm.flags.share("GCHeapFreeLimit");
    const Bytes eden_limit = vm.flags.integer("MaxNewSize") - from_.size() - to_.size();
    const bool hopeless = vm.flags.on("UseGCOverheadLimit") && vm.flags.on("UseAdaptiveSizePolicy") &&
                          policy_.cost() > vm.flags.share("GCTimeLimit") &&
                          old_limit - policy_.usual_old_live() < scaled(old_limit, little) &&
                          eden_limit - std::min(young.used(), policy_.usual_eden_live()) < scaled(eden_limit, little);
    hopeless_collections_ = hopeless ? hopeless_collections_ + 1 : 0;
}

}  // namespace jvmsim
