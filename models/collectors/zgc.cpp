#include "models/collectors/zgc.hpp"

namespace jvmsim {
namespace {

constexpr std::string_view warm_up = "Warmup";
constexpr double one_in_1000 = 3.29;

Duration poll_period(const Vm& vm) { return vm.flags.on("ZGenerational") ? 10ms : 100ms; }

/// A page for each worker to relocate into, a medium page, and the partly filled pages of the CPUs.
Bytes headroom(const Vm& vm) {
    const Bytes heap = vm.flags.integer("MaxHeapSize");
    const Count pages = vm.flags.integer("ConcGCThreads") + std::min<Count>(vm.cpus, vm.threads);
    return std::min(pages * 2 * mib + std::min(heap / 32, 32 * mib), heap / 4);
}

}  // namespace

Zgc::Zgc(const Context& context)
    : ConcurrentCompactor(context, {.poll = poll_period(context.vm),
                                    .capacity = context.vm.flags.integer("MaxHeapSize") - headroom(context.vm),
                                    .generational = context.vm.flags.on("ZGenerational"),
                                    .unloads = context.vm.jdk.zgc.unloads_classes,
                                    .logs_cause_on_cycle = true,
                                    .pause_nanos = context.vm.costs["zgc_pause"],
                                    .mark_per_object = context.vm.costs["zgc_mark_per_object"],
                                    .move_per_object = context.vm.costs["zgc_move_per_object"],
                                    .unload_per_class = context.vm.costs["zgc_unload_per_class"]}),
      generational_(vm.flags.on("ZGenerational")) {
    plan();
}

std::vector<ConcurrentCompactor::Trigger> Zgc::triggers() const {
    const Bytes heap = vm.flags.integer("MaxHeapSize");
    std::vector<Trigger> all;
    if (vm.flags["ZCollectionInterval"] > 0) {
        all.push_back({{"Timer"}, 0, major.ended + from_seconds(vm.flags["ZCollectionInterval"])});
    }
    if (warm_up_cycles_ < 3) all.push_back({{warm_up}, heap / 10 * (warm_up_cycles_ + 1)});
    if (warm_up_cycles_ >= 3 && vm.flags.on("ZProactive")) {
        // As often as costs 1% of the throughput, if a cycle halves it.
        const Duration affordable = major.ended + from_seconds(49 * padded(major.seconds, one_in_1000));
        all.push_back({{"Proactive"}, major.used_after + heap / 10, affordable});
        all.push_back({{"Proactive"}, 0, std::max(affordable, major.ended + 5min)});
    }
    const bool covers_old = !generational_ || major_pays_off();
    const Bytes worthwhile = generational_ ? old.used() + heap / 20 : 0;
    if (warm_up_cycles_ > 0) {
        const double rate =
            allocation_rate.mean() * (vm.flags["ZAllocationSpikeTolerance"] - 1) + padded(allocation_rate, one_in_1000);
        const History& history = minor.seconds.samples() > 0 ? minor : major;
        const double lead = padded(history.seconds, one_in_1000) + (generational_ ? 0 : seconds(poll_period(vm)));
        all.push_back({{"Allocation Rate", covers_old}, std::max(capacity() - whole(rate * lead), worthwhile)});
    }
    if (vm.jdk.zgc.high_usage_rule) all.push_back({{"High Usage", covers_old}, capacity() - heap / 20});
    return all;
}

bool Zgc::major_pays_off() const {
    if (old.used() > capacity() - vm.flags.integer("MaxHeapSize") / 10) return true;
    if (minor.seconds.samples() == 0) return false;
    const double old_garbage = real(std::max<Bytes>(old.used() - old_after_major, 0));
    const double minor_yield = std::max(minor.freed.mean(), 1.0);
    const double extra_minor_seconds = minor.seconds.mean() * old_garbage / minor_yield;
    const double old_seconds = std::max(major.seconds.mean() - minor.seconds.mean(), minor.seconds.mean() / 2);
    return extra_minor_seconds * minors_since_major_ > old_seconds ||
           major.freed.mean() / old_seconds > minor_yield / minor.seconds.mean();
}

void Zgc::cycle_began(const Cycle& cycle) {
    if (cycle.cause == warm_up) ++warm_up_cycles_;
    minors_since_major_ = cycle.covers_old ? 0 : minors_since_major_ + 1;
}

bool Zgc::rescue(int attempt) {
    if (attempt == 1) begin_cycle({"Allocation Stall", !generational_, !generational_});
    if (attempt == 2 && generational_) collect_fully("Allocation Stall", true);
    stall_until_done();
    return attempt <= 2;
}

void Zgc::collect_fully(std::string_view cause, bool clear_soft_references) {
    // An extra young cycle first promotes everything, so that the old cycle can judge it.
    if (generational_) run_cycle_for_caller({"", false, true, cause});
    run_cycle_for_caller({cause, true, clear_soft_references});
}

}  // namespace jvmsim
