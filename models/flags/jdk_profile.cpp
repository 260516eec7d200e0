#include "models/flags/jdk_profile.hpp"

#include <fmt/format.h>

#include <limits>
#include <vector>

namespace jvmsim {
namespace {

using Metadata = JdkProfile::Metadata;
using RegionSizing = JdkProfile::RegionSizing;

void jdk7(JdkProfile& jdk) {
    jdk.flag_defaults = {{"CMSClassUnloadingEnabled", 0},
                         {"ClassUnloadingWithConcurrentMark", 0},
                         {"G1MixedGCLiveThresholdPercent", 65},
                         {"G1HeapWastePercent", 10},
                         {"G1UseAdaptiveIHOP", 0},
                         {"ReservedCodeCacheSize", real(48 * mib)},
                         {"UseDynamicNumberOfGCThreads", 0}};
}

void jdk8(JdkProfile& jdk) {
    jdk.since = {8, 0};
    jdk.serves_until = 8;
    jdk.column = 1;
    jdk.bare = {488, 3'170'000, 4'980'736, 341'900, 580'000, 0, 12 * kib};
    jdk.flag_defaults.erase("CMSClassUnloadingEnabled");
    jdk.flag_defaults.erase("ReservedCodeCacheSize");
    jdk.region_sizing = RegionSizing::from_average_heap;
    jdk.aligns_initial_heap = true;
    jdk.most_tenuring_threshold = 15;
    jdk.metadata = Metadata::fixed_chunks;
    jdk.chunk_header = 40;
    jdk.runs_log4j = true;
    jdk.has_lambdas = true;
    jdk.parallel_initial_mark = true;
}

void jdk8u40(JdkProfile& jdk) {
    jdk.since = {8, 40};
    jdk.flag_defaults = {{"G1UseAdaptiveIHOP", 0}, {"UseDynamicNumberOfGCThreads", 0}};
    jdk.g1.eager_reclaim = true;
}

void jdk8u191(JdkProfile& jdk) {
    jdk.since = {8, 191};
    jdk.sees_container = true;
}

void jdk11(JdkProfile& jdk) {
    jdk.since = {11, 0};
    jdk.serves_until = 15;
    jdk.column = 2;
    jdk.bare = {836, 6'432'000, 6'815'744, 588'900, 1'113'000, 28, 270 * kib};
    jdk.flag_defaults = {};
    jdk.server_collector = CollectorKind::g1;
    jdk.collector_conflict = "Multiple garbage collectors selected";
    jdk.checks_flag_ranges = true;
    jdk.unified_logging = true;
    jdk.wording.modules = true;
    jdk.most_tenuring_threshold = 16;
    jdk.metadata = Metadata::merging_chunks;
    jdk.chunk_header = 64;
    jdk.global_dictionary = false;
    jdk.reserves_lowered_class_space = true;
    jdk.clear_soft_references_cause = "Metadata GC Clear Soft References";
    jdk.full_gc_resizes_young = true;
    jdk.g1.frees_at_remark = true;
    jdk.g1.parallel_full_gc = true;
    jdk.g1.scaled_expansion = true;
    jdk.g1.marking_waits_for_mixed = true;
    jdk.g1.pauses_before_full = 1;
    jdk.g1.to_space_margin = 2.2;
    jdk.g1.plab_waste = 0.05;
    jdk.g1.full_cause = "G1 Evacuation Pause";
}

void jdk17(JdkProfile& jdk) {
    jdk.since = {17, 0};
    jdk.serves_until = 17;
    jdk.column = 3;
    jdk.bare = {780, 850'000, 983'040, 79'500, 980'000, 6, 270 * kib};
    jdk.flag_defaults = {{"MetaspaceSize", 22'020'096}, {"G1UsePreventiveGC", 1}};
    jdk.region_sizing = RegionSizing::from_maximum_heap;
    jdk.class_space_needs_compressed_oops = false;
    jdk.ram_flags_lift_heap_limit = true;
    jdk.wording.detailed = true;
    jdk.metadata = Metadata::elastic;
    jdk.chunk_header = 0;
    jdk.inflation_race = false;
    jdk.lambdas_stay_loaded = true;
    jdk.g1.prunes_candidates = true;
    jdk.g1.skips_dense_regions = true;
    jdk.g1.metadata_request_lingers = false;
    jdk.g1.traces_promoted = false;
    jdk.g1.undoes_needless_marking = true;
    jdk.g1.resizes_at_remark = true;
    jdk.g1.pinned_archive_regions = 2;
    jdk.g1.full_cause = "G1 Compaction Pause";
    jdk.zgc = {.unloads_classes = true, .high_usage_rule = true, .dynamic_workers = true};
}

void jdk17_0_15(JdkProfile& jdk) {
    jdk.since = {17, 15};
    jdk.full_gc_follows_scavenge = false;
}

void jdk21(JdkProfile& jdk) {
    jdk.since = {21, 0};
    jdk.serves_until = 22;
    jdk.column = 4;
    jdk.bare = {841, 848'000, 983'040, 83'800, 1'610'000, 7, 270 * kib};
    jdk.flag_defaults.erase("G1UsePreventiveGC");
    jdk.largest_region = 512 * mib;
    jdk.reflection = JdkProfile::Reflection::method_handles;
    jdk.can_restore_inflation = true;
    jdk.wording.evacuation_failure = " (Evacuation Failure)";
    jdk.wording.rebuild = "Concurrent Rebuild Remembered Sets and Scrub Regions";
    jdk.wording.decimal_thread_ids = true;
    jdk.code_cache_asks_for_gc = true;
    jdk.full_gc_follows_scavenge = true;
    jdk.g1.may_eat_reserve = true;
    jdk.g1.keeps_some_candidates = true;
    jdk.g1.pinned_archive_regions = 0;
    jdk.g1.to_space_margin = 0;
    jdk.archived_heap = 1100 * kib;
}

void jdk21_0_10(JdkProfile& jdk) {
    jdk.since = {21, 10};
    jdk.full_gc_follows_scavenge = false;
    jdk.guarantee_counts_uncommitted = true;
}

void jdk25(JdkProfile& jdk) {
    jdk.since = {25, 0};
    jdk.serves_until = 99;
    jdk.column = 5;
    jdk.bare = {858, 690'000, 786'432, 66'000, 1'656'000, 1, 270 * kib};
    jdk.flag_defaults["ScavengeBeforeFullGC"] = 0;
    jdk.flag_defaults["ZGenerational"] = 1;
    jdk.can_restore_inflation = false;
    jdk.wording.evacuation_failure = " (Evacuation Failure: Allocation)";
    jdk.wording.short_exit = true;
    jdk.serialization_accessors = false;
    jdk.class_tails_serve_non_class = true;
    jdk.g1.forgets_seed_cost = true;
    jdk.full_gc_after_old_growth = false;
    jdk.logs_declined_scavenge = false;
    jdk.parallel_full_cause = "Allocation Failure";
}

}  // namespace

std::span<const JdkProfile> jdk_profiles() {
    static const std::vector<JdkProfile> profiles = [] {
        std::vector<JdkProfile> all;
        JdkProfile jdk;
        for (auto* release : {jdk7, jdk8, jdk8u40, jdk8u191, jdk11, jdk17, jdk17_0_15, jdk21, jdk21_0_10, jdk25}) {
            release(jdk);
            all.push_back(jdk);
        }
        return all;
    }();
    return profiles;
}

const JdkProfile& profile_for(JdkVersion version) {
    const std::span<const JdkProfile> profiles = jdk_profiles();
    std::size_t found = 0;
    while (found + 1 < profiles.size() && profiles[found].serves_until < version.feature) ++found;
    // An earlier feature release has the first update's rules, a later one the last update's.
    const int feature = profiles[found].since.feature;
    const int latest = version.feature < feature ? 0 : std::numeric_limits<int>::max();
    const int update = version.feature == feature ? version.update.value_or(latest) : latest;
    while (found + 1 < profiles.size() && profiles[found + 1].since.feature == feature &&
           profiles[found + 1].since.update <= update) {
        ++found;
    }
    return profiles[found];
}

std::string to_string(JdkVersion version) {
    if (!version.update) return std::to_string(version.feature);
    return fmt::format("{}{}{}", version.feature, version.feature <= 8 ? "u" : ".0.", *version.update);
}

}  // namespace jvmsim
