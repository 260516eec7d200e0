#include "models/collectors/shenandoah.hpp"

namespace jvmsim {
namespace {

constexpr double evacuation_reserve = 0.05;
constexpr double margin_of_error = 1.8;
constexpr Count learning_cycles = 5;

}  // namespace

Shenandoah::Shenandoah(const Context& context)
    : ConcurrentCompactor(context, {.poll = 5ms,
                                    .capacity = scaled(context.vm.flags.integer("MaxHeapSize"), 1 - evacuation_reserve),
                                    .generational = false,
                                    .unloads = context.vm.flags.on("ClassUnloadingWithConcurrentMark"),
                                    .logs_cause_on_cycle = false,
                                    .pause_nanos = context.vm.costs["shenandoah_pause"],
                                    .mark_per_object = context.vm.costs["shenandoah_mark_per_object"],
                                    .move_per_object = context.vm.costs["shenandoah_move_per_object"],
                                    .unload_per_class = context.vm.costs["shenandoah_unload_per_class"]}) {
    plan();
}

std::vector<ConcurrentCompactor::Trigger> Shenandoah::triggers() const {
    const auto with_free = [&](double share) { return capacity() - whole(vm.flags["MaxHeapSize"] * share); };
    std::vector<Trigger> all{{{"Minimum free"}, with_free(vm.flags.share("ShenandoahMinFreeThreshold"))}};
    if (major.seconds.samples() < learning_cycles) {
        all.push_back({{"Learning"}, with_free(vm.flags.share("ShenandoahInitFreeThreshold"))});
    }
    const Bytes needed = whole(padded(major.seconds, margin_of_error) * padded(allocation_rate, margin_of_error));
    all.push_back(
        {{"Allocation rate"}, with_free(vm.flags.share("ShenandoahAllocSpikeFactor") + real(penalty_) / 100) - needed});
    if (vm.flags["ShenandoahGuaranteedGCInterval"] > 0) {
        all.push_back({{"Guaranteed interval"}, 0, major.ended + vm.flags.millis("ShenandoahGuaranteedGCInterval")});
    }
    return all;
}

void Shenandoah::cycle_began(const Cycle& /*cycle*/) { penalty_ = std::max<Count>(penalty_ - 1, 0); }

bool Shenandoah::rescue(int attempt) {
    if (attempt == 0) {
        Pause pause = begin_pause(Pause::Kind::phase, "Degenerated GC", workers());
        end_pause(pause, finish_at_once({cause::allocation}) / speedup(pause.workers));
    } else if (attempt == 1) {
        Pause pause = begin_pause(Pause::Kind::full, cause::allocation, workers());
        end_pause(pause, finish_at_once({cause::allocation, true, true}) / speedup(pause.workers));
    }
    penalty_ = std::min<Count>(penalty_ + 10, 100);
    return attempt <= 1;
}

void Shenandoah::collect_fully(std::string_view cause, bool clear_soft_references) {
    run_cycle_for_caller({cause, true, clear_soft_references || cause == cause::system_gc});
}

}  // namespace jvmsim
