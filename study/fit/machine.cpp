#include "study/fit/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/flags/launch.hpp"
#include "study/flag_text.hpp"

namespace jvmsim::fit {
namespace {

/// Builds a command line that the JVM accepts.
class CommandLine {
public:
    explicit CommandLine(JvmSpec& spec) : spec_(spec), jvm_(launch(spec)) {}

    [[nodiscard]] const Launch& jvm() const { return jvm_; }

    /// Unless it is set already, would be refused or, without `always`, changes nothing.
    void offer(const std::string& flag, bool always = false) {
        std::vector<std::string>& flags = spec_.flags.front();
        if (std::ranges::count(flags, flag_name(flag), flag_name) > 0) return;
        flags.push_back(flag);
        Launch with = launch(spec_);
        bool changes = always;
        for (std::size_t row = 0; row < flag_table.size(); ++row)
            changes = changes || with.flags.at(row) != jvm_.flags.at(row);
        if (with.refusal || !changes) return flags.pop_back();
        jvm_ = std::move(with);
    }

    /// Sizes in a log are rounded, so a flag that is nearly right stays.
    void offer_size(Flag flag, std::string_view spelling, Bytes size, bool always = false) {
        if (size <= 0 || jvm_.flags.given(flag)) return;
        if (always || std::abs(jvm_.flags[flag] / real(size) - 1) > 0.04)
            offer(fmt::format("{}{}", spelling, exact_size(align_up(size - mib / 4, mib))), always);
    }

private:
    JvmSpec& spec_;
    Launch jvm_;
};

/// People choose 512m or 768m, not 741m.
Bytes round_size_from(Bytes size) {
    const auto power = static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(size)));
    return size <= power / 4 * 3 ? power / 4 * 3 : power;
}

/// The earliest that writes such a log and has its collector; of the two with the classic format, the later.
JdkVersion likely_jdk(const gclog::JvmFacts& jvm) {
    if (jvm.jdk) return *jvm.jdk;
    const std::string collector = fmt::format("-XX:+{}", names_of(jvm.collector.value_or(CollectorKind::serial)).flag);
    const int earliest = std::max(jvm.earliest_jdk, std::min(jvm.latest_jdk, jvm.unified ? 9 : 8));
    for (const JdkProfile& profile : jdk_profiles()) {
        const JvmSpec spec{.jdk = {profile.since.feature}, .flags = {{"-XX:+UnlockExperimentalVMOptions", collector}}};
        if (spec.jdk.feature >= earliest && !launch(spec).refusal) return spec.jdk;
    }
    return {jdk_profiles().back().since.feature};
}

/// The collector takes all CPUs up to eight, and five of every eight beyond.
int likely_cpus(const gclog::JvmFacts& jvm) {
    if (jvm.cpus > 0) return static_cast<int>(jvm.cpus);
    if (jvm.workers > 0)
        return static_cast<int>(jvm.workers <= 8 ? jvm.workers : 8 + divide_up((jvm.workers - 8) * 8, 5));
    const double busy =
        jvm.pause_real_s > 0.05 && jvm.collector != CollectorKind::serial ? jvm.pause_cpu_s / jvm.pause_real_s : 0;
    return busy > 0
               ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(std::ceil(busy * 0.95), 2.0, 64.0))))
               : 4;
}

/// The header's sizes are in bytes.
std::string readable(const std::string& flag, const History& history) {
    const std::string name = flag_name(flag);
    const std::size_t equals = flag.find('=');
    if (equals == std::string::npos || !name.ends_with("Size") ||
        flag.find_first_not_of("0123456789", equals + 1) != std::string::npos) {
        return flag;
    }
    const Bytes size = std::strtoll(&flag[equals + 1], nullptr, 10);
    if (size <= 0 || size >= unlimited) return flag;
    // -Xms sets the least size too, and the header does not show that.
    const bool shrinks = history.heap_capacity.least < scaled(size, 0.8);
    const std::string spelling = name == "MaxHeapSize"                   ? "-Xmx"
                                 : name == "InitialHeapSize" && !shrinks ? "-Xms"
                                                                         : flag.substr(0, equals + 1);
    return spelling + exact_size(size);
}

void add_header(const History& history, Machine& machine, CommandLine& line) {
    JvmSpec header = machine.spec;
    header.flags = {split_flags(history.jvm.flags)};
    std::vector<std::string> flags;
    for (const FlagVerdict& flag : launch(header).verdicts) {
        const std::string name = flag_name(flag.text);
        if (flag.kind == FlagVerdict::Kind::modelled) {
            flags.push_back(readable(flag.text, history));
        } else if (!name.starts_with("Print") && name.find("Log") == std::string::npos) {
            machine.left_out.push_back(flag.text);
        }
    }
    const auto young = std::ranges::find(flags, "NewSize", flag_name);
    if (young != flags.end()) {
        const std::string size = young->substr(young->find('=') + 1);
        if (std::ranges::count(flags, "-XX:MaxNewSize=" + size) > 0) {
            *young = "-Xmn" + size;
            std::erase(flags, "-XX:MaxNewSize=" + size);
        }
    }
    // The defaults of the others follow from the heap's limit.
    std::ranges::stable_partition(flags, [](const std::string& flag) { return flag.starts_with("-Xmx"); });
    for (const std::string& flag : flags) {
        // A fixed heap stays fixed under another -Xmx only if its first size is given. CMS implies ParNew.
        const bool fixes_heap = flag.starts_with("-Xms") && std::ranges::count(flags, "-Xmx" + flag.substr(4)) > 0;
        if (flag != "-XX:+UseParNewGC" || line.jvm().collector != CollectorKind::cms)
            line.offer(flag, flag.starts_with("-Xmx") || fixes_heap);
    }
}

/// Logs leave one survivor space out of the capacities.
void add_heap(const History& history, double survivor_share, CommandLine& line) {
    const gclog::JvmFacts& jvm = history.jvm;
    const Extent& heap = history.heap_capacity;
    const auto with_survivor = [&](Bytes Extent::* which) {
        const Bytes young = history.young_capacity.first > 0 ? history.young_capacity.*which : heap.*which / 3;
        return heap.*which + scaled(young, survivor_share);
    };
    Bytes most = jvm.most_young > 0 && jvm.most_old > 0 ? jvm.most_young + jvm.most_old : jvm.most_heap;
    if (most <= 0 && heap.most > 0) {
        const Bytes seen = with_survivor(&Extent::most);
        const Bytes round = round_size_from(scaled(seen, 0.97));
        const bool at_limit =
            heap.constant() || history.totals.fulls > history.requests.count + history.thresholds.count;
        most = at_limit && round > scaled(seen, 1.06) ? seen : round;
    }
    line.offer_size("MaxHeapSize", "-Xmx", most, true);
    most = line.jvm().flags.integer("MaxHeapSize");
    Bytes initial = jvm.initial_heap > 0 ? jvm.initial_heap : with_survivor(&Extent::first);
    if (initial > scaled(most, 0.94)) initial = most;
    const bool shrinks = jvm.least_heap > 0 ? jvm.least_heap < initial : heap.least < scaled(heap.first, 0.8);
    line.offer_size("InitialHeapSize", shrinks ? "-XX:InitialHeapSize=" : "-Xms", initial, initial == most);
}

void add_generations(const History& history, CommandLine& line) {
    const Extent& young = history.young_capacity;
    const bool parallel = line.jvm().collector == CollectorKind::parallel;
    const bool adapts = parallel && (!young.constant() || history.totals.measured < 20 || young.first == 0);
    const double share = history.eden_share;
    const double eden_per_survivor = !adapts && share > 0.45 && share < 0.995 ? std::round(share / (1 - share))
                                     : parallel                               ? 6
                                                                              : 8;
    const double survivor_share = 1 / (eden_per_survivor + 1);
    add_heap(history, survivor_share, line);
    if (young.first == 0) return;
    const Bytes first = scaled(young.first, 1 + survivor_share);
    const Bytes most = history.jvm.most_young > 0 ? history.jvm.most_young : scaled(young.most, 1 + survivor_share);
    const FlagValues& flags = line.jvm().flags;
    if (first > scaled(most, 0.9)) {
        if (std::abs(flags["NewSize"] / real(most) - 1) > 0.1 || std::abs(flags["MaxNewSize"] / real(most) - 1) > 0.1)
            line.offer_size("NewSize", "-Xmn", most, true);
    } else {
        if (history.jvm.most_young > 0 || real(most) > flags["MaxNewSize"])
            line.offer_size("MaxNewSize", "-XX:MaxNewSize=", most);
        line.offer_size("NewSize", "-XX:NewSize=", first);
    }
    if (adapts) return;
    if (parallel && history.totals.fulls > 1) line.offer("-XX:-UseAdaptiveSizePolicy");
    if (eden_per_survivor != (parallel ? 6 : 8)) line.offer(fmt::format("-XX:SurvivorRatio={}", eden_per_survivor));
}

void add_inferred(const History& history, bool knows_flags, CommandLine& line) {
    const gclog::JvmFacts& jvm = history.jvm;
    const CollectorKind collector = line.jvm().collector;
    if (collector <= CollectorKind::cms) {
        add_generations(history, line);
    } else {
        add_heap(history, 0, line);
    }
    if (collector == CollectorKind::g1) line.offer_size("G1HeapRegionSize", "-XX:G1HeapRegionSize=", jvm.region);
    if (jvm.generational && collector == CollectorKind::zgc) line.offer("-XX:+ZGenerational");
    if (jvm.most_tenuring_threshold >= 0)
        line.offer(fmt::format("-XX:MaxTenuringThreshold={}", jvm.most_tenuring_threshold));
    if (history.requests_are_concurrent) line.offer("-XX:+ExplicitGCInvokesConcurrent");
    if (knows_flags) return;
    if (jvm.serial_old && collector == CollectorKind::parallel) line.offer("-XX:-UseParallelOldGC");
    line.offer_size("MaxMetaspaceSize", "-XX:MaxMetaspaceSize=", history.metaspace_limit);
    if (real(history.permgen_capacity.most) > line.jvm().flags["MaxPermSize"])
        line.offer_size("MaxPermSize", "-XX:MaxPermSize=", round_size_from(history.permgen_capacity.most), true);
    line.offer_size("PermSize", "-XX:PermSize=", history.permgen_capacity.first);
    // Class metadata that passes the default mark without a collection shows a higher one.
    const double metadata = std::max(history.last_classes.used, jvm.at_exit ? real(jvm.at_exit->metaspace) : 0);
    if (history.thresholds.count == 0 && metadata > line.jvm().flags["MetaspaceSize"] &&
        collector != CollectorKind::cms)
        line.offer_size("MetaspaceSize", "-XX:MetaspaceSize=", round_size_from(whole(metadata * 1.2)));
    const Extent& occupancy = history.marking_occupancy;
    if (collector == CollectorKind::cms && history.totals.cycles > 2 && occupancy.least > 200 &&
        occupancy.most < occupancy.least + 80) {
        line.offer(fmt::format("-XX:CMSInitiatingOccupancyFraction={}", occupancy.least / 10));
        line.offer("-XX:+UseCMSInitiatingOccupancyOnly");
    }
}

}  // namespace

std::string exact_size(Bytes size) {
    for (const auto& [unit, letter] : {std::pair{gib, 'g'}, {mib, 'm'}, {kib, 'k'}}) {
        if (size > 0 && size % unit == 0) return fmt::format("{}{}", size / unit, letter);
    }
    return std::to_string(size);
}

Machine infer_machine(const History& history, const Changes& given) {
    const gclog::JvmFacts& jvm = history.jvm;
    const Bytes usual_memory = std::max(16 * gib, round_size_from(2 * std::max<Bytes>(history.heap_capacity.most, 1)));
    Machine machine{
        .spec = {.jdk = given.jdk.value_or(likely_jdk(jvm)),
                 .flags = {given.flags},
                 .cpus = given.cpus.value_or(std::min(likely_cpus(jvm), 4096)),
                 .memory = given.memory.value_or(jvm.memory >= 64 * mib ? align_down(jvm.memory, mib) : usual_memory)},
        .knows_flags = !given.flags.empty() || !jvm.flags.empty(),
        .left_out = {},
        .unknown = {}};
    if (!given.jdk && !jvm.jdk) machine.unknown.emplace_back("jdk");
    if (!given.cpus && jvm.cpus <= 0 && jvm.workers <= 0) machine.unknown.emplace_back("cpus");
    if (!machine.knows_flags) machine.unknown.emplace_back("flags");

    CommandLine line(machine.spec);
    if (line.jvm().refusal)
        throw BadInput(fmt::format("JDK {} would not start: {}", to_string(machine.spec.jdk), *line.jvm().refusal));
    if (jvm.collector && !line.jvm().flags.given_at(row_named(flag_table, names_of(*jvm.collector).flag).value())) {
        const std::string flag = fmt::format("-XX:+{}", names_of(*jvm.collector).flag);
        line.offer(flag, true);
        if (line.jvm().collector != jvm.collector) line.offer("-XX:+UnlockExperimentalVMOptions");
        line.offer(flag, true);
        if (line.jvm().collector != jvm.collector) {
            throw BadInput(fmt::format(
                "the log is from {}, which JDK {} would not run with these flags; check them, or give another --jdk",
                names_of(*jvm.collector).title, to_string(machine.spec.jdk)));
        }
    }
    if (!jvm.flags.empty()) add_header(history, machine, line);
    if (jvm.flags.empty()) add_inferred(history, machine.knows_flags, line);
    return machine;
}

}  // namespace jvmsim::fit
