#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "models/flags/jdk_profile.hpp"
#include "sim/table_key.hpp"

namespace jvmsim {

/// One entry of the cost profile: the only numbers in the model that are fitted rather than ruled.
struct CostEntry {
    enum class Unit : std::uint8_t { nanos, bytes, share };

    std::string_view name;
    Unit unit;
    std::string_view meaning;
};

inline constexpr auto cost_table = [] {
    using enum CostEntry::Unit;
    return std::to_array<CostEntry>({
        // The application's own steps
        {"allocate_per_object", nanos, "Allocating one object"},
        {"allocate_per_byte", nanos, "Allocating, for each byte"},
        {"define_per_class", nanos, "Defining and linking a class"},
        {"define_per_byte", nanos, "The same, for each byte of its metadata"},
        {"define_per_code_byte", nanos, "The same, for each byte of bytecode verified"},
        {"define_per_loader", nanos, "Making a loader for it"},
        {"call_native", nanos, "A reflective call through native code"},
        {"call_generated", nanos, "A reflective call through a generated accessor"},
        {"call_method_handle", nanos, "A reflective call through a method handle"},
        {"call_warm_up", nanos, "Extra time in a method's first 20,000 reflective calls"},
        {"method_lookup", nanos, "getDeclaredMethod, from the soft cache"},
        {"accessor_generation", nanos, "Generating an accessor, or customising a method handle"},
        {"log_plain", nanos, "Logging an exception with %ex"},
        {"log_plain_per_frame", nanos, "The same, for each enclosing invoke"},
        {"log_extended", nanos, "Logging an exception with %xEx, without class searches"},
        {"log_extended_per_frame", nanos, "The same, for each enclosing invoke"},
        {"log_warm_up", nanos, "Extra time in a step's first 20,000 logged exceptions"},
        {"miss_per_loader", nanos, "A failed class search in one loader"},
        {"miss_per_jar", nanos, "The same, for each of its jars"},
        // Sizes
        {"klass_size", bytes, "A class structure without its vtable"},
        {"class_size", bytes, "The rest of an empty class's metadata"},
        {"method_size", bytes, "Metadata for a method, without its bytecode"},
        {"field_size", bytes, "Metadata for a field"},
        {"constant_size", bytes, "Metadata for a string constant"},
        {"class_heap", bytes, "Heap held for a class"},
        {"constant_heap", bytes, "Heap held for a string constant"},
        {"loader_heap", bytes, "Heap held for a loader"},
        {"loader_garbage", bytes, "Garbage from making one"},
        {"accessor_size", bytes, "An accessor's metadata outside class space"},
        {"accessor_heap", bytes, "Heap held for an accessor and its loader"},
        {"accessor_garbage", bytes, "Garbage from generating one"},
        {"lambda_form_size", bytes, "A customised method handle's metadata outside class space"},
        {"lambda_form_heap", bytes, "Heap held for it"},
        {"lambda_form_garbage", bytes, "Garbage from making it"},
        {"first_call_metadata", bytes, "The counters of a method that has begun to run"},
        {"first_call_garbage", bytes, "Allocated by a method's first reflective call"},
        {"reflection_data_heap", bytes, "Heap held for a method in the soft reflection cache"},
        {"method_lookup_garbage", bytes, "Garbage from getDeclaredMethod"},
        {"log_plain_garbage", bytes, "Garbage from logging an exception with %ex"},
        {"log_plain_garbage_per_frame", bytes, "The same, for each enclosing invoke"},
        {"log_extended_garbage", bytes, "Garbage from logging an exception with %xEx"},
        {"log_extended_garbage_per_frame", bytes, "The same, for each enclosing invoke"},
        {"miss_garbage_per_loader", bytes, "Garbage from a failed class search in one loader"},
        {"miss_garbage_per_jar", bytes, "The same, for each of its jars"},
        {"baseline_object_size", bytes, "The mean size of the baseline's live objects"},
        {"start_up_garbage", share, "Garbage left in eden by start-up, for each live byte"},
        // Pauses
        {"gc_serial_share", share, "The part of a parallel phase that more threads do not shorten"},
        {"safepoint_per_thread", nanos, "Stopping and restarting one thread"},
        {"young_per_thread", nanos, "Scanning one thread's stack"},
        {"young_per_loader", nanos, "Scanning one loader in a young collection"},
        {"young_per_old_byte", nanos, "Scanning the card table, for each byte of old"},
        {"unload_per_class", nanos, "Unloading one class"},
        {"full_per_dead_byte", nanos, "Stepping over garbage in a one-thread compaction"},
        {"serial_young_base", nanos, "A Serial young pause"},
        {"serial_young_per_byte", nanos, "The same, for each byte copied"},
        {"serial_young_per_object", nanos, "The same, for each object copied"},
        {"serial_young_per_class", nanos, "The same, for each loaded class"},
        {"parnew_young_base", nanos, "A ParNew young pause"},
        {"parnew_young_per_byte", nanos, "The same, for each byte copied"},
        {"parnew_young_per_object", nanos, "The same, for each object copied"},
        {"parnew_young_per_class", nanos, "The same, for each loaded class"},
        {"parallel_young_base", nanos, "A Parallel young pause"},
        {"parallel_young_per_byte", nanos, "The same, for each byte copied"},
        {"parallel_young_per_object", nanos, "The same, for each object copied"},
        {"parallel_young_per_class", nanos, "The same, for each loaded class"},
        {"g1_young_base", nanos, "A G1 young pause"},
        {"g1_young_per_byte", nanos, "The same, for each byte copied"},
        {"g1_young_per_object", nanos, "The same, for each object copied"},
        {"g1_young_per_class", nanos, "The same, for each loaded class"},
        {"serial_full_base", nanos, "A Serial full collection"},
        {"serial_full_per_byte", nanos, "The same, for each live byte"},
        {"serial_full_per_object", nanos, "The same, for each live object"},
        {"serial_full_per_class", nanos, "The same, for each loaded class"},
        {"cms_full_base", nanos, "A CMS full collection"},
        {"cms_full_per_byte", nanos, "The same, for each live byte"},
        {"cms_full_per_object", nanos, "The same, for each live object"},
        {"cms_full_per_class", nanos, "The same, for each loaded class"},
        {"parallel_full_base", nanos, "A Parallel full collection"},
        {"parallel_full_per_byte", nanos, "The same, for each live byte"},
        {"parallel_full_per_object", nanos, "The same, for each live object"},
        {"parallel_full_per_class", nanos, "The same, for each loaded class"},
        {"g1_full_base", nanos, "A G1 full collection"},
        {"g1_full_per_byte", nanos, "The same, for each live byte"},
        {"g1_full_per_object", nanos, "The same, for each live object"},
        {"g1_full_per_class", nanos, "The same, for each loaded class"},
        {"cms_mark_base", nanos, "A CMS initial mark"},
        {"cms_mark_per_young_byte", nanos, "CMS initial mark and remark, for each byte in the young generation"},
        {"cms_remark_base", nanos, "A CMS remark"},
        {"cms_remark_per_class", nanos, "The same, for each loaded class"},
        {"g1_per_region", nanos, "A G1 pause, for each region collected"},
        {"g1_plab_waste", share, "The part of a region that each worker's promotion buffer leaves unused"},
        {"g1_remark_base", nanos, "A G1 remark"},
        {"g1_remark_per_class", nanos, "The same, for each loaded class"},
        {"zgc_pause", nanos, "Any ZGC pause"},
        {"shenandoah_pause", nanos, "Any Shenandoah pause but a degenerated or full one"},
        // Concurrent phases
        {"concurrent_base", nanos, "Any concurrent phase"},
        {"concurrent_per_class", nanos, "Marking, for each loaded class"},
        {"concurrent_mark_per_object", nanos, "CMS and G1 marking, for each live object"},
        {"cms_preclean_scavenges", share, "How many rapid scavenges pass before abortable preclean notices one"},
        {"cms_preclean_interval", nanos, "How often abortable preclean looks at eden: every 100 ms, and after any safepoint"},
        {"cms_sweep_per_byte", nanos, "Sweeping, for each byte in use"},
        {"g1_clear_bitmap_per_byte", nanos, "Clearing the mark bitmap, for each committed byte"},
        {"zgc_mark_per_object", nanos, "ZGC marking, for each live object"},
        {"zgc_move_per_object", nanos, "ZGC relocation, for each live object"},
        {"shenandoah_mark_per_object", nanos, "Shenandoah marking, for each live object"},
        {"shenandoah_move_per_object", nanos, "Shenandoah evacuation and updating, for each live object"},
        {"timing_variation", share, "The least deviation that ZGC and Shenandoah see in cycle times and rates"},
    });
}();

using Cost = TableKey<cost_table>;

/// The profile for one JDK, with a scenario's overrides. Times are nanoseconds of one CPU.
class Costs {
public:
    Costs(const JdkProfile& jdk, const std::map<std::string, double>& overrides);

    [[nodiscard]] double at(std::size_t row) const { return values_[row]; }
    [[nodiscard]] double operator[](Cost cost) const { return values_[cost.row]; }
    [[nodiscard]] Bytes bytes(Cost cost) const { return whole(values_[cost.row] + 0.5); }

private:
    std::array<double, cost_table.size()> values_{};
};

}  // namespace jvmsim
