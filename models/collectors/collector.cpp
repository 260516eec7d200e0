#include "models/collectors/collector.hpp"

namespace jvmsim {

Collector::Collector(const Context& context)
    : vm(context.vm),
      lifetimes(context.lifetimes),
      classes(context.classes),
      free_heap_(vm.flags.integer("MaxHeapSize")),
      noise_(context.noise),
      random_(context.random),
      slowdown_(1 + noise_ * (random_.uniform() - 0.5)) {}

bool Collector::start(const Cohort& live, const Cohort& garbage) {
    const Bytes object_size = lifetimes.object_size(live.source);
    if (live.bytes.size() + garbage.bytes.size() > room(object_size)) {
        const bool fits = place_in_old(live);
        note_free_heap();
        return fits;
    }
    const Bytes archived = std::min(vm.jdk.archived_heap, live.bytes.size());
    const bool fits = place_in_old({live.source, {0, archived}});
    place({live.source, {archived, live.bytes.end}}, object_size);
    place(garbage, object_size);
    return fits;
}

Pause Collector::begin_pause(Pause::Kind kind, std::string_view cause, int workers) {
    const HeapUsage heap = usage();
    most_young_ = std::max(most_young_, heap.young);
    most_old_ = std::max(most_old_, heap.old);
    return {.kind = kind,
            .cause = cause,
            .workers = std::min(workers, vm.cpus),
            .before = heap,
            .metaspace_before = classes.usage(),
            .reason = std::exchange(reason_, {})};
}

Bytes Collector::touched() const {
    const HeapUsage heap = usage();
    if (vm.flags.on("AlwaysPreTouch")) return heap.committed;
    return std::min(std::max(most_young_, heap.young) + std::max(most_old_, heap.old), heap.committed);
}

Duration Collector::end_pause(Pause& pause, double nanos) {
    pause.after = usage();
    pause.metaspace = classes.usage();
    if (std::exchange(cleared_soft_references_, false)) pause.clears_soft_references = true;
    const Duration length = std::max(vary(nanos + vm.costs["safepoint_per_thread"] * real(vm.threads)), 1000ns);
    vm.timeline.stop_the_world(length, pause);
    return length;
}

Duration Collector::vary(double nanos, double spread) {
    // Like real pauses: seldom much shorter than usual, sometimes much longer.
    return from_nanos(
        noise_ > 0 ? nanos * slowdown_ * (1 + std::min(noise_ * spread, 1.0) * (random_.exponential() - 1)) : nanos);
}

int Collector::workers() const {
    constexpr Bytes heap_per_worker = 43'620'760;
    Count workers = vm.flags.integer("ParallelGCThreads");
    if (vm.flags.on("UseDynamicNumberOfGCThreads") && !vm.flags.given("ParallelGCThreads")) {
        workers = std::min(workers, std::max(2 * (vm.threads + 1), usage().committed / heap_per_worker));
    }
    return static_cast<int>(std::clamp<Count>(workers, 1, vm.cpus));
}

double Collector::speedup(int workers) const {
    const double serial = std::min(vm.costs["gc_serial_share"], 1.0);
    return 1 / (serial + (1 - serial) / workers);
}

double Collector::young_nanos(const PauseCosts& costs, const Census& copied, int workers) const {
    const HeapUsage heap = usage();
    const double roots =
        costs.per_class * real(classes.usage().classes) + vm.costs["young_per_loader"] * real(classes.loaders()) +
        vm.costs["young_per_thread"] * real(vm.threads) + vm.costs["young_per_old_byte"] * real(heap.old);
    // One worker walks the whole dictionary.
    const double dictionary = vm.jdk.global_dictionary ? vm.costs["young_per_lookup"] * real(classes.lookups()) : 0;
    return costs.base + dictionary +
           (roots + costs.per_byte * real(copied.bytes) + costs.per_object * copied.objects) / speedup(workers);
}

double Collector::full_nanos(const PauseCosts& costs, const Census& live, Count unloaded, int workers) const {
    const double traced = costs.per_byte * real(live.bytes) + costs.per_object * live.objects +
                          costs.per_class * real(classes.usage().classes);
    const Bytes permgen = vm.jdk.metadata == JdkProfile::Metadata::permgen ? classes.usage().used : 0;
    const double metadata =
        vm.costs["full_per_loader"] * real(loaders_before_) + vm.costs["permgen_per_byte"] * real(permgen);
    return costs.base + traced / speedup(workers) + metadata + unloading_nanos(unloaded);
}

double Collector::unloading_nanos(Count unloaded) const { return vm.costs["unload_per_class"] * real(unloaded); }

void Collector::work_concurrently(double nanos) {
    const int threads = static_cast<int>(std::clamp<Count>(vm.flags.integer("ConcGCThreads"), 1, vm.cpus));
    background_ = {.threads = threads, .work = vary(nanos / speedup(threads))};
}

Count Collector::unload_everywhere(bool clear_soft_references) {
    loaders_before_ = classes.loaders();
    cleared_soft_references_ = clear_soft_references;
    classes.begin_marking(Coverage());
    const Count unloaded = classes.finish_marking(clear_soft_references ? -1 : free_heap_, true);
    classes.purge();
    classes.resize_metaspace();
    return unloaded;
}

}  // namespace jvmsim
