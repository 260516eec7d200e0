#pragma once

#include <array>
#include <string_view>

namespace jvmsim {

/// Scales a family of costs. Unlike an override of one entry, it carries over to other collectors and JDKs, so it can
/// say what one GC log shows about a machine and an application.
struct CostFactor {
    std::string_view name;
    std::string_view meaning;
    /// An entry belongs to the family if its name holds one of these.
    std::array<std::string_view, 5> parts;
    /// It scales the family's sizes, and not its times.
    bool of_bytes = false;
};

inline constexpr auto cost_factors = std::to_array<CostFactor>({
    {"young_fixed_factor",
     "Young pauses, apart from copying",
     {"_young_base", "_young_per_class", "young_per_old_byte", "young_per_thread", "g1_per_region"}},
    {"young_copy_factor", "Copying survivors", {"_young_per_byte", "_young_per_object", "young_per_loader"}},
    {"full_factor", "Full collections", {"_full_base", "full_per_", "permgen_per_byte", "unload_per_class"}},
    {"marking_pause_factor",
     "The pauses of concurrent cycles",
     {"cms_mark_", "_remark_", "zgc_pause", "shenandoah_pause"}},
    {"concurrent_factor", "Concurrent phases", {"concurrent_", "_mark_per_object", "_move_per_object", "cms_sweep_"}},
    {"logging_factor", "Logging an exception, without class searches", {"log_event", "log_plain", "log_extended"}},
    {"search_factor", "Failed class searches", {"miss_per_"}},
    {"logging_garbage_factor",
     "Garbage from both",
     {"log_plain_garbage", "log_extended_garbage", "miss_garbage"},
     true},
});

}  // namespace jvmsim
