#include "models/workload/footprint.hpp"

namespace jvmsim {
namespace {

constexpr std::array<Cost, collector_names.size()> collector_shares{"process_serial_share", "process_parallel_share",
                                                                    "process_cms_share",    "process_g1_share",
                                                                    "process_zgc_share",    "process_shenandoah_share"};

}  // namespace

Footprint::Footprint(const Scenario& scenario, CollectorKind collector, Vm& vm)
    : scenario_(scenario), vm_(vm), collector_share_(vm.costs[collector_shares[static_cast<std::size_t>(collector)]]) {
    for (const Activity& activity : scenario.activities) {
        vm.threads += threads_.emplace_back(activity.first_threads.value_or(activity.threads));
    }
}

void Footprint::note_busy(std::size_t activity, Count threads) {
    const Count added =
        std::max<Count>(std::min<Count>(threads, scenario_.activities[activity].threads) - threads_[activity], 0);
    threads_[activity] += added;
    vm_.threads += added;
}

ProcessSize Footprint::size(const Collector& collector, const ClassSide& classes, Bytes code_cache) const {
    const Costs& costs = vm_.costs;
    const MetaspaceUsage metaspace = classes.usage();
    const bool is_permgen = vm_.jdk.metadata == JdkProfile::Metadata::permgen;
    ProcessSize size{.heap = collector.touched(),
                     .metaspace = is_permgen ? metaspace.used : metaspace.committed,
                     .code_cache = code_cache,
                     .threads = vm_.threads,
                     .limit = scenario_.jvm.container_limit};
    for (std::size_t activity = 0; activity < threads_.size(); ++activity) {
        size.stacks +=
            threads_[activity] * (costs.bytes("process_per_thread") + scenario_.activities[activity].stack.value_or(0));
    }
    size.other =
        scenario_.baseline.native + whole(costs["process_base"] + costs["process_per_class"] * real(metaspace.classes) +
                                          costs["process_per_loader"] * real(classes.loaders()) +
                                          collector_share_ * real(collector.usage().committed));
    return size;
}

}  // namespace jvmsim
