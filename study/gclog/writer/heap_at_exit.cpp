#include "study/gclog/writer/log.hpp"

namespace jvmsim::gclog::writer {
namespace {

using Lines = std::vector<std::string>;
using Address = std::uint64_t;

/// A generation or a space, where HotSpot would have put it.
struct Area {
    Address base;
    Bytes used;
    Bytes capacity;
    Bytes reserved = capacity;

    [[nodiscard]] Address at(Bytes offset) const { return base + static_cast<Address>(offset); }
};

std::string generation(std::string_view name, const Area& area, Bytes total) {
    return fmt::format(" {} total {}K, used {}K [{:#018x}, {:#018x}, {:#018x})", name, total / kib, area.used / kib,
                       area.base, area.at(area.capacity), area.at(area.reserved));
}

std::string space(std::string_view name, const Area& area, const Launch& jvm) {
    const Bytes used = std::min(area.used, area.capacity);
    const Count percent = whole(100 * ratio(used, area.capacity));
    if (jvm.collector == CollectorKind::parallel) {
        return fmt::format("  {} space {}K, {}% used [{:#018x},{:#018x},{:#018x})", name, area.capacity / kib, percent,
                           area.base, area.at(used), area.at(area.capacity));
    }
    // A space that keeps a block table also says how far that has got.
    const std::string table = name == " the" && !jvm.jdk->wording.short_exit
                                  ? fmt::format(" {:#018x},", area.at(std::min(align_up(used, 512), area.capacity)))
                                  : "";
    return fmt::format("  {} space {}K, {:3}% used [{:#018x}, {:#018x},{} {:#018x})", name, area.capacity / kib,
                       percent, area.base, area.at(used), table, area.at(area.capacity));
}

void add_generations(const Launch& jvm, const HeapUsage& heap, Lines& lines) {
    const bool parallel = jvm.collector == CollectorKind::parallel;
    const bool cms = jvm.collector == CollectorKind::cms;
    const Bytes most_young = jvm.flags.integer("MaxNewSize");
    const Bytes most_old = jvm.flags.integer("MaxHeapSize") - most_young;
    const Capacities capacity = capacities_of(heap, jvm.collector);
    const Area all{heap_base(jvm), 0, 0};
    const Area young{all.at(parallel ? most_old : 0), heap.young, heap.young_capacity, most_young};
    const Area old{all.at(parallel ? 0 : most_young), heap.old, capacity.old, most_old};
    const GenerationNames names = generation_names(jvm);
    const bool as_in_pauses = parallel || jvm.jdk->wording.short_exit;
    const auto padded = [&](std::string_view name) {
        return fmt::format("{:{}}", name, parallel ? 15 : as_in_pauses ? 10 : 20);
    };

    lines.push_back(generation(padded(as_in_pauses ? names.young
                                      : cms        ? "par new generation"
                                                   : "def new generation"),
                               young, capacity.young));
    lines.push_back(space("eden", {young.base, heap.young - heap.survivors, heap.eden_capacity}, jvm));
    lines.push_back(space("from", {young.at(heap.eden_capacity), heap.survivors, heap.survivor_capacity}, jvm));
    lines.push_back(space("to  ", {young.at(capacity.young), 0, heap.young_capacity - capacity.young}, jvm));
    lines.push_back(generation(padded(as_in_pauses ? names.old
                                      : cms        ? "concurrent mark-sweep generation"
                                                   : "tenured generation"),
                               old, capacity.old));
    if (!cms) lines.push_back(space(parallel ? "object" : " the", old, jvm));
}

void add_g1(const Launch& jvm, const HeapUsage& heap, Lines& lines) {
    const Area all{heap_base(jvm), heap.used(), heap.committed, jvm.flags.integer("MaxHeapSize")};
    if (jvm.jdk->unified_logging) {
        const std::string reserved =
            jvm.jdk->wording.short_exit ? fmt::format("reserved {}K, committed ", all.reserved / kib) : "";
        lines.push_back(fmt::format(" garbage-first heap   total {}{}K, used {}K [{:#018x}, {:#018x})", reserved,
                                    all.capacity / kib, all.used / kib, all.base, all.at(all.reserved)));
    } else {
        lines.push_back(generation("garbage-first heap  ", all, all.capacity));
    }
    const Bytes region = jvm.flags.integer("G1HeapRegionSize") / kib;
    const int young = heap.regions.eden + heap.regions.survivor;
    lines.push_back(fmt::format("  region size {}K, {} young ({}K), {} survivors ({}K)", region, young, young * region,
                                heap.regions.survivor, heap.regions.survivor * region));
}

void add_permgen(const Launch& jvm, const MetaspaceUsage& metaspace, Lines& lines) {
    const bool parallel = jvm.collector == CollectorKind::parallel;
    const bool cms = jvm.collector == CollectorKind::cms;
    const Area area{heap_base(jvm) + static_cast<Address>(jvm.flags.integer("MaxHeapSize")), metaspace.used,
                    metaspace.committed, jvm.flags.integer("MaxPermSize")};
    lines.push_back(generation(parallel ? "PSPermGen      "
                               : cms    ? "concurrent-mark-sweep perm gen"
                                        : "compacting perm gen ",
                               area, area.capacity));
    if (!cms) lines.push_back(space(parallel ? "object" : " the", area, jvm));
    if (!cms && !parallel) lines.emplace_back("No shared spaces configured.");
}

void add_metaspace(const Launch& jvm, const MetaspaceUsage& metaspace, Lines& lines) {
    const auto add = [&](std::string_view name, Bytes used, Bytes committed, Bytes reserved) {
        const bool elastic = jvm.jdk->metadata == JdkProfile::Metadata::elastic;
        lines.push_back(fmt::format("{:16} used {}K, {}committed {}K, reserved {}K", name, used / kib,
                                    elastic ? "" : fmt::format("capacity {}K, ", committed / kib), committed / kib,
                                    reserved / kib));
    };
    add(" Metaspace", metaspace.used, metaspace.committed, metaspace.reserved);
    if (metaspace.class_space_committed > 0)
        add("  class space", metaspace.class_space_used, metaspace.class_space_committed,
            jvm.flags.integer("CompressedClassSpaceSize"));
}

}  // namespace

std::uint64_t heap_base(const Launch& jvm) {
    // With compressed references, the heap ends at 4 GB or at 32 GB if it can.
    const Bytes size = jvm.flags.integer("MaxHeapSize");
    if (!jvm.flags.on("UseCompressedOops") || size > 30 * gib) return 0x700000000000;
    return static_cast<Address>((size <= 2 * gib ? 4 : 32) * gib - size);
}

Lines heap_at_exit(const Launch& jvm, const HeapUsage& heap, const MetaspaceUsage& metaspace) {
    Lines lines{"Heap"};
    const Bytes most = jvm.flags.integer("MaxHeapSize");
    if (jvm.collector == CollectorKind::g1) {
        add_g1(jvm, heap, lines);
    } else if (jvm.collector == CollectorKind::zgc) {
        lines.push_back(fmt::format(" ZHeap           used {}M, capacity {}M, max capacity {}M", heap.used() / mib,
                                    heap.committed / mib, most / mib));
    } else if (jvm.collector == CollectorKind::shenandoah) {
        const std::string_view indent = jvm.jdk->wording.short_exit ? " " : "";
        lines.push_back(fmt::format("{}Shenandoah Heap", indent));
        lines.push_back(fmt::format("{0} {1}K max, {1}K soft max, {2}K committed, {3}K used", indent, most / kib,
                                    heap.committed / kib, heap.used() / kib));
    } else {
        add_generations(jvm, heap, lines);
    }
    (jvm.jdk->metadata == JdkProfile::Metadata::permgen ? add_permgen : add_metaspace)(jvm, metaspace, lines);
    return lines;
}

}  // namespace jvmsim::gclog::writer
