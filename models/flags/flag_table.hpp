#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "models/flags/collector_kind.hpp"
#include "sim/table_key.hpp"
#include "sim/units.hpp"

namespace jvmsim {

/// A flag or system property that the model obeys.
struct ModelledFlag {
    std::string_view name;
    /// Its value unless the JDK's profile, the user or ergonomics gives another. True is 1.
    double initial;
    /// A bit for each collector that reads it.
    unsigned readers = ~0U;
    double least = 0;
    double most = 2e19;

    [[nodiscard]] constexpr bool read_by(CollectorKind kind) const {
        return (readers >> static_cast<unsigned>(kind) & 1U) != 0;
    }
};

namespace readers {
inline constexpr unsigned serial = 1, parallel = 2, cms = 4, g1 = 8, zgc = 16, shenandoah = 32, all = 63;
inline constexpr unsigned generations = serial | parallel | cms | g1;
}  // namespace readers

inline constexpr auto flag_table = std::to_array<ModelledFlag>({
    // Choosing the collector, and reading the command line
    {"UseSerialGC", 0},
    {"UseParallelGC", 0},
    {"UseParallelOldGC", 1},
    {"UseParNewGC", 0},
    {"UseConcMarkSweepGC", 0},
    {"UseG1GC", 0},
    {"UseZGC", 0},
    {"UseShenandoahGC", 0},
    {"UnlockExperimentalVMOptions", 0},
    {"UnlockDiagnosticVMOptions", 0},
    {"IgnoreUnrecognizedVMOptions", 0},
    // The machine
    {"ActiveProcessorCount", -1, readers::all, -1},
    {"ParallelGCThreads", 0, readers::all & ~readers::serial},
    {"ConcGCThreads", 0, readers::all & ~readers::serial & ~readers::parallel},
    {"UseDynamicNumberOfGCThreads", 1, readers::all & ~readers::serial},
    {"MaxRAM", real(128 * gib)},
    {"MaxRAMPercentage", 25, readers::all, 0, 100},
    {"MinRAMPercentage", 50, readers::all, 0, 100},
    {"InitialRAMPercentage", 1.5625, readers::all, 0, 100},
    {"MaxRAMFraction", 4, readers::all, 1},
    {"MinRAMFraction", 2, readers::all, 1},
    {"InitialRAMFraction", 64, readers::all, 1},
    {"UseCompressedOops", 1},
    {"UseCompressedClassPointers", 1},
    {"AlwaysPreTouch", 0},
    {"ReservedCodeCacheSize", real(240 * mib)},
    // The heap
    {"MaxHeapSize", 130'862'280},
    {"InitialHeapSize", 0},
    {"MinHeapSize", 0},
    {"NewSize", 1'363'144, readers::generations},
    {"MaxNewSize", real(unlimited), readers::generations},
    {"NewRatio", 2, readers::generations, 1},
    {"SurvivorRatio", 8, readers::generations, 1},
    {"TargetSurvivorRatio", 50, readers::generations & ~readers::parallel, 0, 100},
    {"MaxTenuringThreshold", 15, readers::generations},
    {"PretenureSizeThreshold", 0, readers::serial | readers::cms},
    {"MinHeapFreeRatio", 40, readers::generations & ~readers::parallel, 0, 100},
    {"MaxHeapFreeRatio", 70, readers::generations & ~readers::parallel, 0, 100},
    {"SoftRefLRUPolicyMSPerMB", 1000},
    {"DisableExplicitGC", 0},
    {"ExplicitGCInvokesConcurrent", 0, readers::cms | readers::g1},
    {"ExplicitGCInvokesConcurrentAndUnloadsClasses", 0, readers::cms},
    {"MaxGCPauseMillis", real(unlimited), readers::parallel | readers::g1, 1},
    {"GCTimeRatio", 99, readers::parallel | readers::g1},
    // Class metadata
    {"MetaspaceSize", 21'807'104},
    {"MaxMetaspaceSize", real(unlimited)},
    {"CompressedClassSpaceSize", real(gib), readers::all, real(mib), real(4 * gib)},
    {"MinMetaspaceExpansion", 340'784},
    {"MaxMetaspaceExpansion", 5'452'592},
    {"MinMetaspaceFreeRatio", 40, readers::all, 0, 99},
    {"MaxMetaspaceFreeRatio", 70, readers::all, 0, 100},
    {"PermSize", 21'757'952},
    {"MaxPermSize", 85'983'232},
    {"ClassUnloading", 1},
    {"ClassUnloadingWithConcurrentMark", 1, readers::g1 | readers::shenandoah},
    // Parallel
    {"UseAdaptiveSizePolicy", 1, readers::parallel},
    {"InitialSurvivorRatio", 8, readers::parallel},
    {"MinSurvivorRatio", 3, readers::parallel},
    {"InitialTenuringThreshold", 7, readers::parallel},
    {"ScavengeBeforeFullGC", 1, readers::parallel},
    {"UseGCOverheadLimit", 1, readers::parallel},
    {"GCTimeLimit", 98, readers::parallel, 0, 100},
    {"GCHeapFreeLimit", 2, readers::parallel, 0, 100},
    // CMS
    {"CMSInitiatingOccupancyFraction", -1, readers::cms, -2e19, 100},
    {"UseCMSInitiatingOccupancyOnly", 0, readers::cms},
    {"CMSClassUnloadingEnabled", 1, readers::cms},
    {"CMSScavengeBeforeRemark", 0, readers::cms},
    {"CMSWaitDuration", 2000, readers::cms, -2e19},
    {"CMSMaxAbortablePrecleanTime", 5000, readers::cms},
    {"CMSScheduleRemarkEdenSizeThreshold", real(2 * mib), readers::cms},
    {"CMSScheduleRemarkEdenPenetration", 50, readers::cms, 0, 100},
    // G1
    {"G1HeapRegionSize", 0, readers::g1},
    {"InitiatingHeapOccupancyPercent", 45, readers::g1, 0, 100},
    {"G1UseAdaptiveIHOP", 1, readers::g1},
    {"G1NewSizePercent", 5, readers::g1, 0, 100},
    {"G1MaxNewSizePercent", 60, readers::g1, 0, 100},
    {"G1ReservePercent", 10, readers::g1, 0, 100},
    {"G1MixedGCLiveThresholdPercent", 85, readers::g1, 0, 100},
    {"G1HeapWastePercent", 5, readers::g1, 0, 100},
    {"G1MixedGCCountTarget", 8, readers::g1},
    {"G1OldCSetRegionThresholdPercent", 10, readers::g1, 0, 100},
    {"G1UsePreventiveGC", 0, readers::g1},
    // ZGC and Shenandoah
    {"ZGenerational", 0, readers::zgc},
    {"ZProactive", 1, readers::zgc},
    {"ZCollectionInterval", 0, readers::zgc},
    {"ZAllocationSpikeTolerance", 2, readers::zgc},
    {"ShenandoahMinFreeThreshold", 10, readers::shenandoah, 0, 100},
    {"ShenandoahInitFreeThreshold", 70, readers::shenandoah, 0, 100},
    {"ShenandoahAllocSpikeFactor", 5, readers::shenandoah, 0, 100},
    {"ShenandoahGuaranteedGCInterval", 300'000, readers::shenandoah},
    // System properties
    {"sun.reflect.inflationThreshold", 15},
    {"sun.reflect.noInflation", 0},
    {"jdk.reflect.useDirectMethodHandle", 1},
    {"jdk.reflect.useNativeAccessorOnly", 0},
});

using Flag = TableKey<flag_table>;

/// The value of every modelled flag, and whether the user gave it.
class FlagValues {
public:
    FlagValues() {
        for (std::size_t row = 0; row < flag_table.size(); ++row) values_[row] = flag_table[row].initial;
    }

    [[nodiscard]] double operator[](Flag flag) const { return values_[flag.row]; }
    [[nodiscard]] bool on(Flag flag) const { return values_[flag.row] != 0; }
    [[nodiscard]] Count integer(Flag flag) const { return whole(values_[flag.row]); }
    /// A percentage, as a share of 1.
    [[nodiscard]] double share(Flag flag) const { return values_[flag.row] / 100; }
    [[nodiscard]] Duration millis(Flag flag) const { return from_nanos(values_[flag.row] * 1e6); }
    [[nodiscard]] bool given(Flag flag) const { return given_[flag.row]; }

    /// Ergonomics: the flag still counts as not given.
    void choose(Flag flag, Count value) { values_[flag.row] = real(value); }

    [[nodiscard]] double at(std::size_t row) const { return values_[row]; }
    [[nodiscard]] bool given_at(std::size_t row) const { return given_[row]; }
    void set(std::size_t row, double value, bool given) {
        values_[row] = value;
        given_[row] = given;
    }

private:
    std::array<double, flag_table.size()> values_{};
    std::bitset<flag_table.size()> given_;
};

}  // namespace jvmsim
