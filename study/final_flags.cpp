#include "study/final_flags.hpp"

#include <algorithm>

#include "models/flags/real_flags.hpp"

namespace jvmsim {

std::vector<FinalFlag> final_flags(const Launch& jvm) {
    static constexpr std::array<Flag, 13> headlines{
        "MaxHeapSize",          "InitialHeapSize",          "NewSize",       "MaxNewSize",       "G1HeapRegionSize",
        "MaxTenuringThreshold", "ParallelGCThreads",        "ConcGCThreads", "MaxMetaspaceSize", "PermSize",
        "MaxPermSize",          "CompressedClassSpaceSize", "MetaspaceSize"};
    std::vector<FinalFlag> all;
    for (std::size_t row = 0; row < flag_table.size() && !jvm.refusal; ++row) {
        const ModelledFlag& flag = flag_table[row];
        const RealFlag* const known = find_real_flag(flag.name);
        const FlagStatus status = known == nullptr ? FlagStatus::product : FlagStatus{known->statuses[jvm.jdk->column]};
        if (status == FlagStatus::unknown || status == FlagStatus::ignored) continue;
        const bool is_boolean = known == nullptr ? row != Flag("sun.reflect.inflationThreshold").row
                                                 : FlagType{known->types[jvm.jdk->column]} == FlagType::boolean;
        // G1 sizes its young generation as it runs.
        const bool is_adaptive =
            jvm.collector == CollectorKind::g1 && flag.name.ends_with("NewSize") && !jvm.flags.given_at(row);
        const bool is_headline = flag.read_by(jvm.collector) && std::ranges::count(headlines, row, &Flag::row) > 0;
        if (!is_adaptive) all.push_back({flag.name, jvm.flags.at(row), is_boolean, is_headline});
    }
    return all;
}

}  // namespace jvmsim
