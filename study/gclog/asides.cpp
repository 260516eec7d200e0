#include "study/gclog/asides.hpp"

#include <charconv>

namespace jvmsim::gclog {
namespace {

using Is = Generation::Is;
using enum CollectorKind;

/// A name stands before any other that it begins with.
constexpr auto generations = std::to_array<Generation>({
    {"ParNew", Is::young, cms},
    {"PSYoungGen", Is::young, parallel},
    {"DefNew", Is::young, std::nullopt},
    {"ParOldGen", Is::old, parallel},
    {"PSOldGen", Is::old, parallel},
    {"Tenured", Is::old, serial},
    {"CMS Perm", Is::permanent, cms},
    {"CMS", Is::old, cms},
    {"PSPermGen", Is::permanent, parallel},
    {"Perm", Is::permanent, std::nullopt},
    {"ASParNew", Is::young, cms},
    {"ASCMS", Is::old, cms},
    {"par new generation", Is::young, cms},
    {"def new generation", Is::young, std::nullopt},
    {"tenured generation", Is::old, serial},
    {"concurrent mark-sweep generation", Is::old, cms},
    {"concurrent-mark-sweep perm gen", Is::permanent, cms},
    {"compacting perm gen", Is::permanent, std::nullopt},
});

constexpr auto details = std::to_array<std::string_view>({
    "Total time for which",
    "Application time",
    "}",
    "AdaptiveSize",
    "PSAdaptiveSize",
    "UseAdaptiveSize",
    "avg_",
    "object space",
    "the space",
    "eden space",
    "to   space",
    "lgrp ",
    "ro space",
    "rw space",
    "No shared spaces",
    "/proc/meminfo",
    "Statistics for",
    "-----",
    "Total Free Space",
    "Max   Chunk Size",
    "Number of Blocks",
    "Av.  Block  Size",
    "Tree      Height",
    "Before GC:",
    "After GC:",
    "CMS: ",
    "free=",
    "GC locker:",
    "TLAB",
    "Compressed class space",
    "CDS archive",
    "Narrow klass",
    "Heuristics",
    "Trigger",
    "Cancelling GC",
    "Pacer for",
    "Failed to allocate",
    "Free: ",
    "Evacuation Reserve",
    "Using ",
    "Safepoint ",
    "Entering safepoint",
    "Leaving safepoint",
    "CardTable entry",
    "Large Page Support",
    "NUMA Support",
    "Compressed Oops",
    "Pre-touch",
    "Periodic GC",
    "Concurrent Refinement",
    "Alignments",
    "Promotion failed",
    "PSScavenge::",
    "PSYoungGen::",
    "Young generation size",
    "Age table",
    "vmop ",
    "Relocation Stall",
});

Bytes hexadecimal(Cursor& text) {
    std::uint64_t value = 0;
    text.spaces().take("0x");
    const auto [end, error] = std::from_chars(text.rest.data(), text.rest.data() + text.rest.size(), value, 16);
    text.rest.remove_prefix(static_cast<std::size_t>(end - text.rest.data()));
    return error == std::errc() ? static_cast<Bytes>(value >> 10U) : untold;
}

/// The size of "[bottom, top, end)".
Bytes address_range(Cursor text) {
    if (!text.pass("[")) return untold;
    const Bytes bottom = hexadecimal(text);
    Bytes end = untold;
    while (text.take(",")) end = hexadecimal(text);
    return bottom != untold && end > bottom && end - bottom < Cursor::most / kib ? (end - bottom) * kib : untold;
}

/// "total 1K, used 2K", or JDK 25's "total reserved 3K, committed 1K, used 2K".
Change total_and_used(Cursor& text) {
    if (!text.spaces().take("total ") || (text.take("reserved ") && !text.pass("committed "))) return {};
    const Bytes total = text.size();
    const Bytes used = text.take(", used ") ? text.size() : untold;
    return {used, used, total};
}

/// "1.8.0_60-b27", "17.0.18+8", "25+36".
std::optional<JdkVersion> version_in(Cursor text) {
    const bool old_style = text.take("1.");
    const Count feature = text.count(99);
    if (feature < 4) return std::nullopt;
    const bool has_update = text.take(old_style ? ".0_" : ".0.");
    return JdkVersion{static_cast<int>(feature),
                      has_update ? static_cast<int>(std::max<Count>(text.count(9999), 0)) : 0};
}

}  // namespace

const Generation* read_generation(Cursor& text, JvmFacts& jvm) {
    for (const Generation& generation : generations) {
        if (text.peek() != generation.name.front() || !text.take(generation.name)) continue;
        if (generation.is == Is::young && generation.collector == cms) jvm.par_new = true;
        if (generation.name == "PSOldGen") jvm.serial_old = true;
        if (generation.is == Is::permanent) jvm.between_jdks(0, 7);
        // ParNew and DefNew each work with either old generation.
        if (generation.is == Is::young && jvm.collector) return &generation;
        if (generation.is == Is::young || generation.collector) jvm.collector = generation.collector.value_or(serial);
        return &generation;
    }
    return nullptr;
}

bool read_ages(Cursor text, Record& record, JvmFacts& jvm) {
    if (text.take("- age")) {
        const Count age = text.spaces().count();
        if (age >= 1 && age <= std::ssize(record.ages) && text.take(":"))
            record.ages[static_cast<std::size_t>(age - 1)] = std::max<Bytes>(text.spaces().count(), 0);
        return true;
    }
    if (!text.take("Desired survivor size ")) return false;
    if (jvm.desired_survivors == untold) jvm.desired_survivors = text.count();
    if (text.pass("threshold ")) record.tenuring_threshold = text.count();
    if (text.take(" (max ")) {
        text.take("threshold ");
        jvm.most_tenuring_threshold = text.count();
    }
    return true;
}

bool read_picture(Cursor text, Picture& picture, JvmFacts& jvm) {
    if (text.take("from space ")) {
        if (jvm.survivor_space == untold) jvm.survivor_space = text.size();
    } else if (text.take("Metaspace ")) {
        if (!text.spaces().take("used ")) return false;
        picture.metaspace = text.size();
        if (text.pass("committed ")) picture.metaspace_committed = text.size();
        jvm.between_jdks(8, 99);
    } else if (text.take("class space ")) {
        if (text.spaces().take("used ")) picture.class_space = text.size();
    } else if (text.take("garbage-first heap")) {
        jvm.collector = g1;
        picture.heap = total_and_used(text);
        if (jvm.most_heap == untold) jvm.most_heap = address_range(text);
    } else if (text.take("region size ")) {
        jvm.region = text.size();
    } else if (text.take("ZHeap ")) {
        if (text.pass("max capacity ")) jvm.most_heap = text.size();
    } else if (text.rest.size() > 40 && text.rest.substr(0, 40).find(" total ") != std::string_view::npos) {
        const Generation* const generation = read_generation(text, jvm);
        if (generation == nullptr) return false;
        const Change sizes = total_and_used(text);
        if (generation->is == Is::permanent) {
            picture.metaspace = sizes.after;
            picture.metaspace_committed = sizes.capacity;
            return true;
        }
        (generation->is == Is::young ? picture.young : picture.old) = sizes;
        Bytes& most = generation->is == Is::young ? jvm.most_young : jvm.most_old;
        if (most == untold) most = address_range(text);
    } else {
        return false;
    }
    return true;
}

bool read_setting(Cursor text, JvmFacts& jvm) {
    if (text.take("CommandLine flags: ")) {
        jvm.flags = text.rest;
    } else if (text.take("Version: ")) {
        if (text.rest.ends_with(')')) jvm.jdk = version_in(text);
        return jvm.jdk.has_value();
    } else if (text.take("Memory: ")) {
        text.pass("physical ");
        jvm.memory = text.size();
    } else if (text.take("CPUs: ")) {
        if (text.pass(", ")) jvm.cpus = text.count(4096);
    } else if (text.take("Parallel Workers: ") || text.take("GC threads: ") || text.take("Workers: ")) {
        jvm.workers = text.count(4096);
        if (text.take(" parallel, ")) jvm.concurrent_workers = text.count(4096);
    } else if (text.take("Concurrent Workers: ")) {
        jvm.concurrent_workers = text.count(4096);
    } else if (text.take("Heap Region Size: ") || text.take("Heap region size: ")) {
        jvm.region = text.size();
    } else if (text.take("Heap Min Capacity: ") || text.take("Min Capacity: ")) {
        jvm.least_heap = text.size();
    } else if (text.take("Heap Initial Capacity: ") || text.take("Initial Capacity: ")) {
        jvm.initial_heap = text.size();
    } else if (text.take("Heap Max Capacity: ") || text.take("Max Capacity: ")) {
        jvm.most_heap = text.size();
    } else if (text.take("Heap address: ")) {
        if (text.pass("size: ")) jvm.most_heap = text.size();
    } else if (text.take("Initialize Shenandoah heap: ")) {
        jvm.initial_heap = text.size();
        if (text.pass("min, ")) jvm.most_heap = text.size();
    } else if (text.take("Mode: Generational")) {
        jvm.generational = true;
    } else if ((text.take("Java HotSpot(TM) ") || text.take("OpenJDK ")) && text.pass(" VM (") && text.pass("(1.")) {
        jvm.jdk = version_in({{text.rest.data() - 2, text.rest.size() + 2}});
    } else {
        return false;
    }
    return true;
}

bool is_known_detail(std::string_view text) {
    return std::ranges::any_of(details, [&](std::string_view start) {
        return !text.empty() && text.front() == start.front() && text.starts_with(start);
    });
}

std::optional<Outcome> read_error(std::string_view line) {
    Cursor text{line};
    if (!text.pass("OutOfMemoryError: ")) return std::nullopt;
    if (text.take("Java heap space")) return Outcome::oom_heap;
    if (text.take("GC overhead limit")) return Outcome::oom_gc_overhead;
    if (text.take("Metaspace")) return Outcome::oom_metaspace;
    if (text.take("Compressed class space")) return Outcome::oom_class_space;
    if (text.take("PermGen space")) return Outcome::oom_permgen;
    return std::nullopt;
}

}  // namespace jvmsim::gclog
