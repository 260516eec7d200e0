#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "models/flags/collector_kind.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// How many releases were measured. Tables of flags and costs have a column for each.
inline constexpr std::size_t measured_releases = 6;

/// The rules in which JDK releases differ. Models ask this, and never compare a version number.
/// The defaults are JDK 7's; jdk_profile.cpp lists what each release changed.
struct JdkProfile {
    enum class Metadata : std::uint8_t { permgen, fixed_chunks, merging_chunks, elastic };
    enum class Reflection : std::uint8_t { inflation, method_handles };
    enum class RegionSizing : std::uint8_t { from_minimum_heap, from_average_heap, from_maximum_heap };

    /// A JVM that has started and run nothing.
    struct BareJvm {
        Count classes;
        Bytes metaspace_used;
        Bytes metaspace_committed;
        Bytes class_space_used;
        Bytes heap_live;
        /// Of those classes, the LambdaForms that only soft references hold.
        Count soft_classes;
        /// Of that heap, what only soft references hold.
        Bytes soft_heap;
    };

    JdkVersion since{7, 0};
    /// The feature releases up to this one run on this profile too.
    int serves_until = 7;
    std::size_t column = 0;
    BareJvm bare{424, 2'838'000, 21'757'952, 0, 525'000, 1, 20 * kib};

    /// Objects mapped from the class data sharing archive, which start in old.
    Bytes archived_heap = 0;

    bool unified_logging = false;
    /// How its GC log and its tools word things.
    struct Wording {
        /// The gc,init block, eden and survivors in each pause, and jstat's wide columns.
        bool detailed = false;
        /// What G1 adds to the name of a pause that ran out of space. Empty if that has a line of its own.
        std::string_view evacuation_failure;
        std::string_view rebuild = "Concurrent Rebuild Remembered Sets";
        /// The heap at exit is tagged gc,exit, and names its generations as the pauses do.
        bool short_exit = false;
        bool modules = false;
        /// A thread dump gives the operating system's thread numbers in decimal.
        bool decimal_thread_ids = false;
    } wording;
    bool runs_log4j = false;
    bool has_lambdas = false;

    // Flags and ergonomics
    std::map<std::string_view, double> flag_defaults;
    CollectorKind server_collector = CollectorKind::parallel;
    std::string_view collector_conflict = "Conflicting collector combinations in option list";
    RegionSizing region_sizing = RegionSizing::from_minimum_heap;
    Bytes largest_region = 32 * mib;
    Count most_tenuring_threshold = unlimited;
    bool checks_flag_ranges = false;
    bool aligns_initial_heap = false;
    bool class_space_needs_compressed_oops = true;
    bool ram_flags_lift_heap_limit = false;
    bool sees_container = false;

    // Class metadata
    Metadata metadata = Metadata::permgen;
    Bytes chunk_header = 0;
    bool reserves_lowered_class_space = false;
    bool class_tails_serve_non_class = false;
    /// Every loader's lookups are in one table, which young collections scan.
    bool global_dictionary = true;
    /// A lambda's class lives as long as the loader of its caller.
    bool lambdas_stay_loaded = false;
    /// There is no sweeper: cold code goes only in a collection, which a growing code cache asks for.
    bool code_cache_asks_for_gc = false;
    std::string_view clear_soft_references_cause = "Last ditch collection";

    // Reflection
    Reflection reflection = Reflection::inflation;
    bool can_restore_inflation = false;
    bool inflation_race = true;
    bool serialization_accessors = true;

    // Serial, ParNew and Parallel
    bool full_gc_after_old_growth = true;
    bool logs_declined_scavenge = true;
    bool parallel_initial_mark = false;
    bool full_gc_follows_scavenge = true;
    bool guarantee_counts_uncommitted = false;
    bool full_gc_resizes_young = false;
    std::string_view parallel_full_cause = "Ergonomics";

    struct G1Rules {
        bool eager_reclaim = false;
        bool frees_at_remark = false;
        bool parallel_full_gc = false;
        bool skips_dense_regions = false;
        bool scaled_expansion = false;
        bool prunes_candidates = false;
        bool keeps_some_candidates = false;
        bool forgets_seed_cost = false;
        bool undoes_needless_marking = false;
        bool resizes_at_remark = false;
        bool may_eat_reserve = false;
        bool marking_waits_for_mixed = false;
        /// Metaspace asking for a cycle while one is running makes the next young pause start another.
        bool metadata_request_lingers = true;
        /// What the pause that starts a marking promotes is traced like the rest of old, and is not a root.
        bool traces_promoted = true;
        int pauses_before_full = 2;
        /// Eden is kept so small that this multiple of its predicted survivors would fit in the free regions.
        double to_space_margin = 1;
        Count pinned_archive_regions = 0;
        /// The part of a region that each worker's promotion buffer leaves unused, as GC logs show it.
        double plab_waste = 0.33;
        std::string_view full_cause = "Allocation Failure";
    } g1;

    struct ZgcRules {
        bool unloads_classes = false;
        bool high_usage_rule = false;
        bool dynamic_workers = false;
    } zgc;
};

std::span<const JdkProfile> jdk_profiles();

/// The profile with this release's rules, or the nearest.
const JdkProfile& profile_for(JdkVersion version);

std::string to_string(JdkVersion version);

}  // namespace jvmsim
