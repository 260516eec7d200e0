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
    /// What the fit believes before it sees a measurement. The fitted values are in cost_profile.inc.
    double guess;
    std::string_view meaning;
};

inline constexpr auto cost_table = [] {
    using enum CostEntry::Unit;
    return std::to_array<CostEntry>({
        // The application's own steps
        {"allocate_per_object", nanos, 4, "Allocating one object"},
        {"allocate_per_byte", nanos, 0.06, "Allocating, for each byte"},
        {"define_per_class", nanos, 10000, "Defining and linking a class"},
        {"define_per_byte", nanos, 3, "The same, for each byte of its metadata"},
        {"define_per_code_byte", nanos, 25, "The same, for each byte of bytecode verified"},
        {"define_per_loader", nanos, 25000, "Making a loader for it"},
        {"call_native", nanos, 100, "A reflective call through native code"},
        {"call_generated", nanos, 8, "A reflective call through a generated accessor"},
        {"call_method_handle", nanos, 12, "A reflective call through a method handle"},
        {"call_warm_up", nanos, 1e6, "Extra time in a method's first 20,000 reflective calls"},
        {"method_lookup", nanos, 60, "getDeclaredMethod, from the soft cache"},
        {"accessor_generation", nanos, 110000, "Generating an accessor, or customising a method handle"},
        {"log_event", nanos, 6000, "Making an exception and appending its event, under any pattern"},
        {"log_plain", nanos, 3000, "Rendering it with %ex"},
        {"log_plain_per_frame", nanos, 3000, "The same, for each enclosing invoke"},
        {"log_extended", nanos, 3000, "Rendering it with %xEx, without class searches"},
        {"log_extended_per_frame", nanos, 15000, "The same, for each enclosing invoke"},
        {"log_warm_up", nanos, 2.5e8, "Extra time in a step's first 20,000 logged exceptions"},
        {"miss_per_loader", nanos, 12000, "A failed class search in one loader"},
        {"miss_per_jar", nanos, 330, "The same, for each of its jars"},
        {"class_lookup", nanos, 400, "Finding a class that is already loaded"},
        {"jar_open", nanos, 120000, "Opening a jar and reading its directory"},
        // Sizes
        {"klass_size", bytes, 504, "A class structure without its vtable"},
        {"class_size", bytes, 308, "The rest of an empty class's metadata"},
        {"method_size", bytes, 160, "Metadata for a method, without its bytecode"},
        {"field_size", bytes, 19.2, "Metadata for a field"},
        {"constant_size", bytes, 20.2, "Metadata for a string constant"},
        {"class_heap", bytes, 172, "Heap held for a class"},
        {"constant_heap", bytes, 4.16, "Heap held for a string constant"},
        {"loader_heap", bytes, 562, "Heap held for a loader"},
        {"loader_garbage", bytes, 327, "Garbage from making one"},
        {"accessor_size", bytes, 2284, "An accessor's metadata outside class space"},
        {"accessor_heap", bytes, 970, "Heap held for an accessor and its loader"},
        {"accessor_garbage", bytes, 8470, "Garbage from generating one"},
        {"lambda_form_size", bytes, 1580, "A customised method handle's metadata outside class space"},
        {"lambda_form_heap", bytes, 340, "Heap held for it"},
        {"lambda_form_garbage", bytes, 12800, "Garbage from making it"},
        {"first_call_metadata", bytes, 32, "The counters of a method that has begun to run"},
        {"first_call_garbage", bytes, 40, "Allocated by a method's first reflective call"},
        {"reflection_data_heap", bytes, 220, "Heap held for a method in the soft reflection cache"},
        {"method_lookup_garbage", bytes, 24, "Garbage from getDeclaredMethod"},
        {"log_plain_garbage", bytes, 6000, "Garbage from logging an exception with %ex"},
        {"log_plain_garbage_per_frame", bytes, 5000, "The same, for each enclosing invoke"},
        {"log_extended_garbage", bytes, 3100, "Garbage from logging an exception with %xEx"},
        {"log_extended_garbage_per_frame", bytes, 12000, "The same, for each enclosing invoke"},
        {"miss_garbage_per_loader", bytes, 3400, "Garbage from a failed class search in one loader"},
        {"miss_garbage_per_jar", bytes, 311, "The same, for each of its jars"},
        {"baseline_object_size", bytes, 48, "The mean size of the baseline's live objects"},
        {"lock_map_entry", bytes, 54, "A name's entry in a parallel-capable loader's lock map"},
        {"class_name_heap", bytes, 72, "The name that such entries share"},
        {"start_up_garbage", share, 2, "Garbage left in eden by start-up, for each live byte"},
        // Pauses
        {"gc_serial_share", share, 0.05, "The part of a parallel phase that more threads do not shorten"},
        {"safepoint_per_thread", nanos, 1000, "Stopping and restarting one thread"},
        {"young_per_thread", nanos, 3000, "Scanning one thread's stack"},
        {"young_per_loader", nanos, 500, "Scanning one loader in a young collection"},
        {"young_per_lookup", nanos, 30, "Scanning one entry of the global SystemDictionary"},
        {"young_per_old_byte", nanos, 0.002, "Scanning the card table, for each byte of old"},
        {"unload_per_class", nanos, 1500, "Unloading one class"},
        {"full_per_loader", nanos, 700, "A full collection, for each loader, live or dead"},
        {"permgen_per_byte", nanos, 1, "A full collection, for each live byte in PermGen"},
        {"full_per_dead_byte", nanos, 0.1, "Stepping over garbage in a one-thread compaction"},
        {"serial_young_base", nanos, 300000, "A Serial young pause"},
        {"serial_young_per_byte", nanos, 0.3, "The same, for each byte copied"},
        {"serial_young_per_object", nanos, 20, "The same, for each object copied"},
        {"serial_young_per_class", nanos, 50, "The same, for each loaded class"},
        {"parnew_young_base", nanos, 300000, "A ParNew young pause"},
        {"parnew_young_per_byte", nanos, 0.6, "The same, for each byte copied"},
        {"parnew_young_per_object", nanos, 50, "The same, for each object copied"},
        {"parnew_young_per_class", nanos, 50, "The same, for each loaded class"},
        {"parallel_young_base", nanos, 300000, "A Parallel young pause"},
        {"parallel_young_per_byte", nanos, 0.6, "The same, for each byte copied"},
        {"parallel_young_per_object", nanos, 50, "The same, for each object copied"},
        {"parallel_young_per_class", nanos, 50, "The same, for each loaded class"},
        {"g1_young_base", nanos, 300000, "A G1 young pause"},
        {"g1_young_per_byte", nanos, 0.6, "The same, for each byte copied"},
        {"g1_young_per_object", nanos, 50, "The same, for each object copied"},
        {"g1_young_per_class", nanos, 50, "The same, for each loaded class"},
        {"serial_full_base", nanos, 2e6, "A Serial full collection"},
        {"serial_full_per_byte", nanos, 0.1, "The same, for each live byte"},
        {"serial_full_per_object", nanos, 60, "The same, for each live object"},
        {"serial_full_per_class", nanos, 800, "The same, for each loaded class"},
        {"cms_full_base", nanos, 2e6, "A CMS full collection"},
        {"cms_full_per_byte", nanos, 0.1, "The same, for each live byte"},
        {"cms_full_per_object", nanos, 60, "The same, for each live object"},
        {"cms_full_per_class", nanos, 800, "The same, for each loaded class"},
        {"parallel_full_base", nanos, 2e6, "A Parallel full collection"},
        {"parallel_full_per_byte", nanos, 0.1, "The same, for each live byte"},
        {"parallel_full_per_object", nanos, 60, "The same, for each live object"},
        {"parallel_full_per_class", nanos, 800, "The same, for each loaded class"},
        {"g1_full_base", nanos, 2e6, "A G1 full collection"},
        {"g1_full_per_byte", nanos, 0.1, "The same, for each live byte"},
        {"g1_full_per_object", nanos, 60, "The same, for each live object"},
        {"g1_full_per_class", nanos, 800, "The same, for each loaded class"},
        {"cms_mark_base", nanos, 200000, "A CMS initial mark"},
        {"cms_mark_per_young_byte", nanos, 0.1, "CMS initial mark and remark, for each byte in the young generation"},
        {"cms_mark_per_young_object", nanos, 120, "The same, for each live object there"},
        {"cms_remark_base", nanos, 800000, "A CMS remark"},
        {"cms_remark_per_class", nanos, 300, "The same, for each loaded class"},
        {"g1_per_region", nanos, 5000, "A G1 pause, for each region collected"},
        {"g1_remark_base", nanos, 900000, "A G1 remark"},
        {"g1_remark_per_class", nanos, 300, "The same, for each loaded class"},
        {"zgc_pause", nanos, 15000, "Any ZGC pause"},
        {"shenandoah_pause", nanos, 100000, "Any Shenandoah pause but a degenerated or full one"},
        // Concurrent phases
        {"concurrent_base", nanos, 1e6, "Any concurrent phase"},
        {"concurrent_per_class", nanos, 1000, "Marking, for each loaded class"},
        {"concurrent_mark_per_object", nanos, 45, "CMS and G1 marking, for each live object"},
        {"cms_preclean_luck", nanos, 450000000,
         "How long abortable preclean takes to notice a full eden between rapid scavenges"},
        {"cms_preclean_interval", nanos, 6e7,
         "How often abortable preclean looks at eden: every 100 ms, and after any safepoint"},
        {"cms_reset", nanos, 150000, "Getting ready for the next cycle after a full collection"},
        {"cms_sweep_per_byte", nanos, 0.15, "Sweeping, for each byte in use"},
        {"g1_clear_bitmap_per_byte", nanos, 0.01, "Clearing the mark bitmap, for each committed byte"},
        {"zgc_mark_per_object", nanos, 90, "ZGC marking, for each live object"},
        {"zgc_move_per_object", nanos, 30, "ZGC relocation, for each live object"},
        {"zgc_unload_per_class", nanos, 12000, "ZGC unloading, for each class"},
        {"shenandoah_mark_per_object", nanos, 90, "Shenandoah marking, for each live object"},
        {"shenandoah_move_per_object", nanos, 110, "Shenandoah evacuation and updating, for each live object"},
        {"shenandoah_unload_per_class", nanos, 6000, "Shenandoah unloading, for each class"},
        {"timing_variation", share, 0.15, "The least deviation that ZGC and Shenandoah see in cycle times and rates"},
        // The process outside the heap and Metaspace
        {"process_base", bytes, 3.5e+07, "The JVM itself: libraries, compilers and its own threads"},
        {"process_per_class", bytes, 300, "Symbols and tables outside Metaspace, for each class"},
        {"process_per_loader", bytes, 800, "The same, for each loader"},
        {"process_per_thread", bytes, 60000, "A thread's touched stack and its native structures"},
        {"code_per_class", bytes, 2500, "Compiled code, for each class of a baseline that gives no code_cache"},
        {"process_serial_share", share, 0.004, "Serial's tables, for each committed byte of heap"},
        {"process_parallel_share", share, 0.02, "Parallel's tables, for each committed byte of heap"},
        {"process_cms_share", share, 0.02, "CMS's tables, for each committed byte of heap"},
        {"process_g1_share", share, 0.04, "G1's tables, for each committed byte of heap"},
        {"process_zgc_share", share, 0.02, "ZGC's tables, for each committed byte of heap"},
        {"process_shenandoah_share", share, 0.02, "Shenandoah's tables, for each committed byte of heap"},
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
