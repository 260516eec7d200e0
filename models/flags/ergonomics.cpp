#include "models/flags/ergonomics.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

namespace jvmsim {
namespace {

using enum CollectorKind;

constexpr Bytes default_old_size = 5'452'592;
constexpr Bytes compressed_oops_limit = 32 * gib - 32 * mib;

Count processors(const FlagValues& flags, const JvmSpec& machine) {
    // HotSpot keeps it in an int.
    const Count given = std::min<Count>(flags.integer("ActiveProcessorCount"), std::numeric_limits<int>::max());
    return given > 0 ? given : machine.cpus;
}

Bytes power_of_two(Bytes size, bool up) {
    const auto bits = static_cast<std::uint64_t>(std::max<Bytes>(size, 1));
    return static_cast<Bytes>(up ? std::bit_ceil(bits) : std::bit_floor(bits));
}

void refuse_if(bool condition, const char* reason) {
    if (condition) throw VmRefusal(reason);
}

class Ergonomics {
public:
    Ergonomics(FlagValues& flags, CollectorKind collector, const JvmSpec& machine, const JdkProfile& jdk)
        : flags_(flags), collector_(collector), machine_(machine), jdk_(jdk) {}

    void apply() {
        check_ratios();
        count_threads();
        size_heap();
        if (collector_ == cms) prefer_small_young();
        if (collector_ == g1) size_regions();
        align_heap();
        if (collector_ == serial || collector_ == parallel || collector_ == cms) size_young();
        if (collector_ == parallel) size_survivors();
        jdk_.metadata == JdkProfile::Metadata::permgen ? size_permgen() : size_metaspace();
    }

private:
    [[nodiscard]] Count get(Flag flag) const { return flags_.integer(flag); }

    void unless_given(Flag flag, Count value) {
        if (!flags_.given(flag)) flags_.choose(flag, value);
    }

    void check_ratios() const {
        refuse_if(
            get("MinHeapFreeRatio") > get("MaxHeapFreeRatio") &&
                (collector_ != parallel || (flags_.given("MinHeapFreeRatio") && flags_.given("MaxHeapFreeRatio"))),
            "MinHeapFreeRatio must be less than or equal to MaxHeapFreeRatio");
        refuse_if(get("MinMetaspaceFreeRatio") > get("MaxMetaspaceFreeRatio"),
                  "MinMetaspaceFreeRatio must be less than or equal to MaxMetaspaceFreeRatio");
        refuse_if(collector_ == g1 && get("G1NewSizePercent") > get("G1MaxNewSizePercent"),
                  "G1NewSizePercent must be less than or equal to G1MaxNewSizePercent");
        refuse_if(get("MaxTenuringThreshold") > jdk_.most_tenuring_threshold,
                  "MaxTenuringThreshold is invalid; must be between 0 and 15");
    }

    void count_threads() {
        const Count cpus = processors(flags_, machine_);
        Count workers = cpus <= 8 ? cpus : 8 + (cpus - 8) * 5 / 8;
        if (collector_ == serial) workers = 0;
        if (collector_ == zgc) workers = divide_up(cpus * 6, 10);
        if (collector_ == shenandoah) workers = std::max<Count>(cpus / 2, 1);
        unless_given("ParallelGCThreads", workers);
        workers = get("ParallelGCThreads");
        refuse_if(workers == 0 && collector_ != serial && collector_ != cms,
                  "The collector cannot be combined with -XX:ParallelGCThreads=0");
        if (get("ConcGCThreads") > 0) return;
        if (collector_ == cms) flags_.choose("ConcGCThreads", (workers + 3) / 4);
        if (collector_ == g1) flags_.choose("ConcGCThreads", std::max<Count>((workers + 2) / 4, 1));
        if (collector_ == zgc) flags_.choose("ConcGCThreads", divide_up(cpus, jdk_.zgc.dynamic_workers ? 4 : 8));
        if (collector_ == shenandoah) flags_.choose("ConcGCThreads", std::max<Count>(cpus / 4, 1));
    }

    [[nodiscard]] double ram_share(Flag percentage, Flag fraction) const {
        return flags_.given(fraction) && !flags_.given(percentage) ? 1 / flags_[fraction] : flags_.share(percentage);
    }

    void size_heap() {
        const bool lifted =
            jdk_.ram_flags_lift_heap_limit &&
            (flags_.given("MaxRAMPercentage") || flags_.given("MaxRAMFraction") || flags_.given("MaxRAM") ||
             flags_.given("MinRAMPercentage") || flags_.given("InitialRAMPercentage"));
        Bytes ram = lifted ? machine_.memory : std::min(machine_.memory, get("MaxRAM"));
        if (flags_.given("MaxRAM")) ram = get("MaxRAM");
        if (!flags_.given("MaxHeapSize")) {
            const Bytes small = scaled(ram, ram_share("MinRAMPercentage", "MinRAMFraction"));
            const Bytes usual = scaled(ram, ram_share("MaxRAMPercentage", "MaxRAMFraction"));
            Bytes most = small < get("MaxHeapSize") ? small : std::max(usual, get("MaxHeapSize"));
            if (flags_.on("UseCompressedOops") && collector_ != zgc && !lifted) {
                most = std::min(most, compressed_oops_limit - 2 * gib);
            }
            flags_.choose("MaxHeapSize", std::max({most, get("InitialHeapSize"), get("MinHeapSize")}));
        }
        const Bytes most = get("MaxHeapSize");
        refuse_if(most < 2 * mib, "Too small maximum heap; a size without k, m or g is in bytes");
        refuse_if(most > 64 * (1024 * gib), "Could not reserve enough space for object heap");
        refuse_if(get("InitialHeapSize") > most, "Initial heap size set to a larger value than the maximum heap size");
        const Bytes floor = std::min(default_old_size + get("NewSize"), most);
        if (get("InitialHeapSize") == 0) {
            const Bytes usual = scaled(ram, ram_share("InitialRAMPercentage", "InitialRAMFraction"));
            flags_.choose("InitialHeapSize", std::min(std::max({usual, floor, get("MinHeapSize")}), most));
        }
        refuse_if(get("InitialHeapSize") < mib, "Too small initial heap; a size without k, m or g is in bytes");
        if (get("MinHeapSize") == 0) flags_.choose("MinHeapSize", std::min(floor, get("InitialHeapSize")));
        refuse_if(get("MinHeapSize") > get("InitialHeapSize"), "Incompatible minimum and initial heap sizes specified");
        if (most > compressed_oops_limit || collector_ == zgc) flags_.choose("UseCompressedOops", 0);
    }

    void prefer_small_young() {
        constexpr Bytes young_per_worker = 87'241'520;
        if (!flags_.given("SurvivorRatio")) {
            unless_given("MaxTenuringThreshold", 6);
            if (get("MaxTenuringThreshold") == 0) flags_.choose("SurvivorRatio", 1024);
        }
        if (flags_.given("MaxNewSize") || flags_.given("NewRatio")) return;
        const Bytes by_workers = young_per_worker * std::clamp<Count>(get("ParallelGCThreads"), 1, 1 << 20);
        const Bytes preferred = align_up(std::min(align_down(get("MaxHeapSize"), 2 * mib) / 3, by_workers), 4 * kib);
        flags_.choose("MaxNewSize", flags_.given("NewSize") ? std::max(get("NewSize"), preferred) : preferred);
        if (get("MinHeapSize") > preferred) unless_given("NewSize", preferred);
    }

    void size_regions() {
        using enum JdkProfile::RegionSizing;
        Bytes size = get("G1HeapRegionSize");
        refuse_if(jdk_.checks_flag_ranges && size != 0 && (size < mib || size > jdk_.largest_region),
                  "G1HeapRegionSize is outside the allowed range");
        if (size == 0) {
            Bytes heap = get("MaxHeapSize");
            if (jdk_.region_sizing == from_average_heap) heap = (get("InitialHeapSize") + heap) / 2;
            if (jdk_.region_sizing == from_minimum_heap) heap = get("MinHeapSize");
            size = std::min(heap / 2048, 32 * mib);
        }
        size = power_of_two(size, jdk_.region_sizing == from_maximum_heap);
        flags_.choose("G1HeapRegionSize", std::clamp(size, mib, jdk_.largest_region));
        unless_given("MaxGCPauseMillis", 200);
        unless_given("GCTimeRatio", jdk_.g1.scaled_expansion ? 12 : 9);
    }

    void align_heap() {
        const Bytes alignment = std::max(2 * mib, collector_ == g1 ? get("G1HeapRegionSize") : 0);
        flags_.choose("MaxHeapSize", align_up(get("MaxHeapSize"), alignment));
        if (!jdk_.aligns_initial_heap) return;
        flags_.choose("InitialHeapSize", align_up(get("InitialHeapSize"), alignment));
        flags_.choose("MinHeapSize", align_up(get("MinHeapSize"), alignment));
    }

    void size_young() {
        const Bytes alignment = space_alignment(collector_);
        const auto young_of = [&](Flag heap) { return get(heap) / (get("NewRatio") + 1); };
        const auto fit = [&](Bytes size, Flag heap) {
            return std::max(align_down(std::min(size, get(heap) - alignment), alignment), 3 * alignment);
        };
        const Bytes wanted_most = get("MaxNewSize") < unlimited ? get("MaxNewSize") : young_of("MaxHeapSize");
        const Bytes most = fit(std::max(wanted_most, get("NewSize")), "MaxHeapSize");
        Bytes initial =
            flags_.given("NewSize") ? get("NewSize") : std::max(young_of("InitialHeapSize"), get("NewSize"));
        if (get("InitialHeapSize") == get("MaxHeapSize")) initial = most;
        flags_.choose("MaxNewSize", most);
        flags_.choose("NewSize", std::min(fit(initial, "InitialHeapSize"), most));
    }

    void size_survivors() {
        for (const Flag flag : {Flag("InitialSurvivorRatio"), Flag("MinSurvivorRatio")}) {
            if (flags_.given("SurvivorRatio")) unless_given(flag, get("SurvivorRatio") + 2);
            flags_.choose(flag, std::max<Count>(get(flag), 3));
        }
    }

    void size_permgen() {
        flags_.choose("MaxPermSize", align_up(std::max(get("MaxPermSize"), get("PermSize")), 2 * mib));
        if (collector_ == parallel || collector_ == g1) flags_.choose("PermSize", align_up(get("PermSize"), mib / 2));
    }

    void size_metaspace() {
        const bool elastic = jdk_.metadata == JdkProfile::Metadata::elastic;
        const Bytes alignment = commit_alignment(jdk_);
        const auto align = [&](Flag flag) {
            flags_.choose(flag, std::max(align_down(get(flag), alignment), alignment));
        };
        flags_.choose("MetaspaceSize", std::min(get("MetaspaceSize"), get("MaxMetaspaceSize")));
        for (const Flag flag : std::array<Flag, 5>{"MetaspaceSize", "MaxMetaspaceSize", "MinMetaspaceExpansion",
                                                   "MaxMetaspaceExpansion", "CompressedClassSpaceSize"}) {
            align(flag);
        }
        refuse_if(!elastic && get("MetaspaceSize") < 256 * kib, "Too small initial Metaspace size");
        if (jdk_.class_space_needs_compressed_oops && !flags_.on("UseCompressedOops")) {
            flags_.choose("UseCompressedClassPointers", 0);
        }
        if (!flags_.on("UseCompressedClassPointers")) return;
        const Bytes cap = get("MaxMetaspaceSize");
        const Bytes wanted = get("CompressedClassSpaceSize");
        refuse_if(!elastic && cap <= 8 * mib, "MaxMetaspaceSize is too small");
        flags_.choose("CompressedClassSpaceSize", elastic ? align_up(std::min(wanted, scaled(cap, 0.8)), 16 * mib)
                                                          : std::min(wanted, cap - 8 * mib));
    }

    FlagValues& flags_;
    CollectorKind collector_;
    const JvmSpec& machine_;
    const JdkProfile& jdk_;
};

}  // namespace

Bytes commit_alignment(const JdkProfile& jdk) {
    return jdk.metadata == JdkProfile::Metadata::elastic ? 64 * kib : 4 * kib;
}

CollectorKind choose_collector(const FlagValues& flags, const JvmSpec& machine, const JdkProfile& jdk) {
    const auto row_of = [](CollectorKind kind) { return row_named(flag_table, names_of(kind).flag).value_or(0); };
    std::vector<CollectorKind> chosen;
    for (const CollectorName& collector : collector_names) {
        const bool implied =
            (collector.kind == parallel && flags.given("UseParallelOldGC") && flags.on("UseParallelOldGC"));
        if (flags.at(row_of(collector.kind)) != 0 || implied) chosen.push_back(collector.kind);
    }
    const bool parnew = flags.on("UseParNewGC");
    if (chosen.size() > 1 || (parnew && !chosen.empty() && chosen[0] != cms)) {
        throw VmRefusal(std::string(jdk.collector_conflict));
    }
    if (!chosen.empty()) return chosen[0];
    if (parnew) return serial;
    const bool server = processors(flags, machine) >= 2 && machine.memory >= 1792 * mib;
    const CollectorKind usual = server ? jdk.server_collector : serial;
    if (!flags.given_at(row_of(usual))) return usual;
    refuse_if(jdk.checks_flag_ranges, "Garbage collector not selected (default collector explicitly disabled)");
    return serial;
}

void apply_ergonomics(FlagValues& flags, CollectorKind collector, const JvmSpec& machine, const JdkProfile& jdk) {
    Ergonomics(flags, collector, machine, jdk).apply();
}

}  // namespace jvmsim
