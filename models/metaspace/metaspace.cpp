#include "models/metaspace/metaspace.hpp"

#include "models/flags/ergonomics.hpp"
#include "models/metaspace/fixed_chunk_store.hpp"
#include "models/metaspace/paged_store.hpp"
#include "models/metaspace/permgen_store.hpp"

namespace jvmsim {
namespace {

using Metadata = JdkProfile::Metadata;
using Stores = std::array<std::unique_ptr<ChunkStore>, 2>;

constexpr Bytes permgen_step = 5'439'488;

std::unique_ptr<ChunkStore> make_store(Metadata kind, Area area, StoreStart start) {
    if (kind == Metadata::fixed_chunks) return std::make_unique<FixedChunkStore>(area, start);
    const PagedStore::Geometry elastic{64 * kib, 1, 1, 64 * mib};
    const PagedStore::Geometry merging{fixed_chunk_sizes(area).medium, 4, area == Area::klass ? 0 : 32, 2 * mib,
                                       8 * mib};
    return std::make_unique<PagedStore>(kind == Metadata::elastic ? elastic : merging, start);
}

Stores make_stores(const Vm& vm, const JdkProfile::BareJvm& started) {
    Stores stores;
    if (vm.jdk.metadata == Metadata::permgen) {
        const Bytes capacity = std::max(vm.flags.integer("PermSize"), started.metaspace_used);
        stores[0] = std::make_unique<PermGenStore>(
            StoreStart{capacity, capacity - started.metaspace_used, vm.flags.integer("MaxPermSize")});
        return stores;
    }
    // Before JDK 16 memory is committed four medium chunks at a time, so on average two are spare.
    const bool elastic = vm.jdk.metadata == Metadata::elastic;
    const Bytes unused = started.metaspace_committed - started.metaspace_used;
    Bytes class_committed = 0;
    if (vm.flags.on("UseCompressedClassPointers")) {
        const Bytes step = elastic ? 64 * kib : 128 * kib;
        const Bytes boot_chunk = elastic ? 0 : 384 * kib;
        const Bytes held = std::max(started.class_space_used + started.class_space_used / 100, boot_chunk + 16 * kib);
        class_committed =
            std::min(align_up(elastic ? started.class_space_used : held, step), started.class_space_used + unused);
        stores[1] = make_store(vm.jdk.metadata, Area::klass,
                               {class_committed, std::max<Bytes>(class_committed - held, 0),
                                vm.flags.integer("CompressedClassSpaceSize")});
    }
    const Bytes spare = elastic ? 0 : std::min(128 * kib, unused / 2);
    stores[0] = make_store(vm.jdk.metadata, Area::non_class, {started.metaspace_committed - class_committed, spare, 0});
    return stores;
}

/// Whether the chunks of a few dead one-class loaders can serve this request.
bool fits_in_crumbs(const JdkProfile& jdk, Area area, Bytes size) {
    return jdk.metadata == Metadata::elastic || size <= fixed_chunk_sizes(area).small;
}

HighWaterMark::Rules mark_rules(const Vm& vm, CollectorKind collector, Bytes committed) {
    const FlagValues& flags = vm.flags;
    if (vm.jdk.metadata == Metadata::permgen) {
        // Serial collects after each step of growth. The others grow PermGen to its limit without collecting.
        const Bytes cap = flags.integer("MaxPermSize");
        const bool grows_freely = collector != CollectorKind::serial;
        return {
            grows_freely ? cap : std::min(committed + permgen_step, cap), cap, 320 * kib, permgen_step, 0, 0, 64 * kib};
    }
    return {flags.integer("MetaspaceSize"),
            flags.integer("MaxMetaspaceSize"),
            flags.integer("MinMetaspaceExpansion"),
            flags.integer("MaxMetaspaceExpansion"),
            flags.share("MinMetaspaceFreeRatio"),
            flags.share("MaxMetaspaceFreeRatio"),
            commit_alignment(vm.jdk)};
}

}  // namespace

Metaspace::Metaspace(Vm& vm, CollectorKind collector, const JdkProfile::BareJvm& started)
    : vm_(vm),
      collector_(collector),
      stores_(make_stores(vm, started)),
      mark_(mark_rules(vm, collector, committed()), committed()),
      used_(started.metaspace_used),
      class_space_used_(has_class_space() ? started.class_space_used : 0),
      classes_(started.classes),
      soft_classes_(std::min(started.soft_classes, started.classes)) {
    // A JVM that outgrew MetaspaceSize while starting has collected since, and raised its mark.
    if (mark_.value() == committed()) mark_.resize_after_collection(committed());
}

Outcome Metaspace::start_up_outcome() const {
    if (is_permgen()) return used_ > vm_.flags.integer("MaxPermSize") ? Outcome::oom_permgen : Outcome::completed;
    if (committed() > vm_.flags.integer("MaxMetaspaceSize")) return Outcome::oom_metaspace;
    const bool too_many = has_class_space() && stores_[1]->committed() > stores_[1]->reserved();
    return too_many ? Outcome::oom_class_space : Outcome::completed;
}

Bytes Metaspace::committed() const {
    return stores_[0]->committed() + (has_class_space() ? stores_[1]->committed() : 0);
}

MetaspaceUsage Metaspace::usage() const {
    Bytes reserved = stores_[0]->reserved();
    if (has_class_space()) {
        const bool unlowered = !vm_.jdk.reserves_lowered_class_space && !vm_.flags.given("CompressedClassSpaceSize");
        reserved += unlowered ? gib : stores_[1]->reserved();
    }
    return {classes_,
            used_,
            committed(),
            reserved,
            mark_.value(),
            class_space_used_,
            has_class_space() ? stores_[1]->committed() : 0};
}

Bytes Metaspace::room(Area area, Bytes size) const {
    const ChunkStore& from = store(area);
    Bytes headroom = mark_.headroom(committed());
    if (&from == stores_[1].get()) headroom = std::min(headroom, from.reserved() - from.committed());
    return headroom + from.obtainable(size);
}

Outcome Metaspace::take(Area area, Bytes size, Count count, std::vector<Extent>& taken, Collector& collector) {
    while (true) {
        count -= store(area).take(size, count, mark_.headroom(committed()), taken);
        if (count == 0) return Outcome::completed;
        const Count soft_classes = soft_classes_;
        bool found = climb_ladder(area, size, taken, collector);
        // A class is many small allocations. Where crumbs can be used, those just freed serve one, and the next
        // climbs the ladder again.
        const bool uses_crumbs = is_permgen() || fits_in_crumbs(vm_.jdk, area, size);
        if (!found && uses_crumbs && soft_classes > soft_classes_) found = climb_ladder(area, size, taken, collector);
        if (!found) return error_for(area, size);
        --count;
    }
}

bool Metaspace::climb_ladder(Area area, Bytes size, std::vector<Extent>& taken, Collector& collector) {
    const auto retry = [&] { return store(area).take(size, 1, mark_.headroom(committed()), taken) == 1; };
    const auto expand = [&] {
        report(mark_.expand_for(size, committed()));
        return retry();
    };
    if (!is_permgen() && collector.request_unloading_cycle(cause::metadata) && expand()) return true;
    const bool names_no_cause = is_permgen() && collector_ == CollectorKind::parallel;
    if (collector.has_plain_full_gc()) {
        const bool had_start_up_loader = has_start_up_loader_;
        collector.collect_fully(names_no_cause ? cause::allocation
                                : is_permgen() ? cause::permgen
                                               : cause::metadata,
                                false);
        if (retry() || expand()) return true;
        // The start-up loader's chunks serve this request if it is small, and the next one starts from the bottom.
        if (had_start_up_loader && !has_start_up_loader_ && fits_in_crumbs(vm_.jdk, area, size) && !is_permgen())
            return climb_ladder(area, size, taken, collector);
    }
    collector.collect_fully(names_no_cause ? cause::allocation : vm_.jdk.clear_soft_references_cause, true);
    return retry() || (!collector.has_plain_full_gc() && expand());
}

Outcome Metaspace::error_for(Area area, Bytes size) const {
    if (is_permgen()) return Outcome::oom_permgen;
    if (area != Area::klass || !has_class_space()) return Outcome::oom_metaspace;
    const Bytes request = vm_.jdk.metadata == Metadata::elastic ? 4 * mib : align_up(size, 4 * kib);
    return stores_[1]->committed() + request > stores_[1]->reserved() ? Outcome::oom_class_space
                                                                      : Outcome::oom_metaspace;
}

Count Metaspace::drop_soft_classes() {
    classes_ -= soft_classes_;
    return std::exchange(soft_classes_, 0);
}

void Metaspace::purge() {
    for (const auto& each : stores_) {
        if (each) each->purge();
    }
}

void Metaspace::resize() {
    if (!is_permgen()) return report(mark_.resize_after_collection(committed()));
    mark_ = HighWaterMark(mark_rules(vm_, collector_, committed()), committed());
}

void Metaspace::report(const std::optional<MarkMoved>& move) const {
    if (move) vm_.timeline.emit(*move);
}

}  // namespace jvmsim
