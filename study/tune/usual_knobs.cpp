// Which flags are worth trying, and over what range.

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "models/flags/launch.hpp"
#include "models/flags/real_flags.hpp"
#include "study/sweep/range.hpp"
#include "study/tune/knobs.hpp"

namespace jvmsim {
namespace {

constexpr unsigned with_fixed_generations = readers::serial | readers::parallel | readers::cms;

/// Round sizes, with `per_doubling` (a power of two) from each power of two to the next.
std::vector<std::string> size_ladder(Bytes least, Bytes most, Count per_doubling) {
    const auto step_at = [&](Bytes size) {
        return std::max(static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(size))) / per_doubling, 2 * mib);
    };
    std::vector<std::string> sizes;
    for (Bytes size = align_up(least, step_at(least)); size <= most || sizes.empty(); size += step_at(size))
        sizes.push_back(size_text(size));
    return sizes;
}

class Chooser {
public:
    Chooser(const Scenario& scenario, const Trial& before, bool all)
        : scenario_(scenario), before_(before), jvm_(launch(scenario.jvm)), all_(all) {}

    std::vector<Knob> choose() {
        add_collector();
        add_heap();
        add_metadata();
        add_reflection();
        if (all_ || before_.causes.contains(cause::system_gc)) {
            add_switch("DisableExplicitGC");
            add_switch("ExplicitGCInvokesConcurrent");
        }
        add_generations();
        add_returns_to_default();
        return std::move(knobs_);
    }

private:
    [[nodiscard]] bool accepts(const std::string& flag) const {
        const RealFlag* const known = find_real_flag(flag);
        return known != nullptr && FlagStatus{known->statuses[jvm_.jdk->column]} == FlagStatus::product;
    }

    [[nodiscard]] Bytes room() const { return std::min(scenario_.jvm.memory, scenario_.jvm.container_limit); }

    Knob& add(const std::string& name, const std::vector<std::string>& values) {
        Knob& knob = knobs_.emplace_back(Knob{Axis::named(name)});
        for (const std::string& value : values) knob.axis.values.push_back(knob.axis.value_of(value));
        return knob;
    }

    void add_switch(const std::string& flag) {
        if (accepts(flag)) add(flag, {jvm_.flags.at(*row_named(flag_table, flag)) != 0 ? "false" : "true"});
    }

    void add_collector() {
        std::vector<std::string> others;
        for (const CollectorName& collector : collector_names) {
            const std::string flag(collector.flag);
            if (collector.kind != jvm_.collector && accepts(flag) && has_collector(scenario_.jvm.jdk, collector.kind))
                others.emplace_back(collector.name);
        }
        add("collector", others);
        add_switch("ZGenerational");
    }

    void add_heap() {
        const Bytes now = jvm_.flags.integer("MaxHeapSize");
        const Bytes least = std::clamp(scenario_.baseline.heap_live.value_or(0), 16 * mib, std::max(now, 16 * mib));
        add("Xms+Xmx", size_ladder(least, std::max(now, room() / 4 * 3), 32));
    }

    void add_metadata() {
        const bool permgen = jvm_.jdk->metadata == JdkProfile::Metadata::permgen;
        const Outcome outcome = before_.metrics.outcome;
        const bool collects =
            all_ || before_.causes.contains(cause::metadata) || before_.causes.contains(cause::permgen);
        const bool grows =
            collects || before_.standing == Trial::Standing::died || before_.metrics["classes_loaded"] > 500;
        const Bytes most = std::max(room() / 2, 32 * mib);
        if (grows) add(permgen ? "PermSize" : "MetaspaceSize", size_ladder(16 * mib, std::min(most, 4 * gib), 4));
        if (grows && (all_ || permgen || jvm_.flags.given("MaxMetaspaceSize") || outcome == Outcome::container_killed))
            add(permgen ? "MaxPermSize" : "MaxMetaspaceSize", size_ladder(16 * mib, most, 8));
        if (!permgen &&
            (all_ || outcome == Outcome::oom_class_space || (grows && jvm_.flags.given("CompressedClassSpaceSize"))))
            add("CompressedClassSpaceSize", size_ladder(16 * mib, 3 * gib, 2));
        if (grows && !jvm_.flags.on("CMSClassUnloadingEnabled")) add_switch("CMSClassUnloadingEnabled");
    }

    void add_reflection() {
        if (reflection_mode(jvm_.flags, *jvm_.jdk) == ReflectionMode::method_handles) return;
        if (!all_ && before_.metrics["accessors_generated"].value_or(0) == 0) return;
        Knob& knob = add("sun.reflect.inflationThreshold", {std::to_string(std::numeric_limits<int>::max())});
        if (!jvm_.flags.on("sun.reflect.noInflation")) return;
        knob.apply = [axis = knob.axis](const Axis::Value& value, Setting& setting) {
            axis.apply(value, setting);
            setting.flags.emplace_back("-Dsun.reflect.noInflation=false");
        };
    }

    void add_generations() {
        // The young generation is searched as a share, so that it follows the heap.
        const Bytes heap_now = jvm_.flags.integer("MaxHeapSize");
        const bool fixed_young = jvm_.flags.given("MaxNewSize") || jvm_.flags.given("NewSize");
        Knob& young = knobs_.emplace_back(Knob{{"Xmn", Axis::Kind::flag}});
        for (const std::string& text : expand_range("0.02..0.8:33:log", 0, false))
            young.axis.values.push_back({text, text, std::stod(text)});
        young.readers = fixed_young ? readers::generations : with_fixed_generations;
        young.ordered = true;
        const double share_now = std::clamp(jvm_.flags["MaxNewSize"] / real(heap_now), 0.02, 0.8);
        young.home = static_cast<int>(std::lround(32 * std::log(share_now / 0.02) / std::log(40)));
        young.apply = [heap_now](const Axis::Value& share, Setting& setting) {
            double heap = real(heap_now);
            for (const std::string& flag : setting.flags) {
                if (flag.starts_with("-Xmx")) heap = quantity_in(flag.substr(4))->value;
            }
            const Bytes size = std::max(whole(heap * *share.number), 2 * mib);
            setting.flags.push_back("-Xmn" + size_ladder(size, size, 32).front());
        };

        add("MaxGCPauseMillis",
            {"5", "7", "10", "15", "20", "30", "50", "70", "100", "150", "200", "300", "500", "1000"})
            .readers = readers::g1;
        add("InitiatingHeapOccupancyPercent", expand_range("15..85:+5", 0, true));
        if (all_ || has_large_objects()) add("G1HeapRegionSize", expand_range("1m..32m:x2", 0, true));
        Knob& occupancy = add("CMSInitiatingOccupancyFraction", expand_range("40..95:+5", 0, true));
        occupancy.apply = [axis = occupancy.axis](const Axis::Value& value, Setting& setting) {
            axis.apply(value, setting);
            setting.flags.emplace_back("-XX:+UseCMSInitiatingOccupancyOnly");
        };
        add("SurvivorRatio", {"1", "2", "3", "4", "6", "8", "12", "16", "32"}).readers = readers::serial | readers::cms;
        add("MaxTenuringThreshold", {"0", "1", "2", "4", "6", "10", "15"});
    }

    [[nodiscard]] bool has_large_objects() const {
        const std::function<bool(const Step&)> is_large = [&](const Step& step) {
            if (const auto* invoke = std::get_if<Invoke>(&step.action))
                return std::ranges::any_of(invoke->steps, is_large);
            const auto* allocate = std::get_if<Allocate>(&step.action);
            return allocate != nullptr && std::min(allocate->object_size, allocate->size) >= 256 * kib;
        };
        return std::ranges::any_of(scenario_.activities,
                                   [&](const Activity& each) { return std::ranges::any_of(each.steps, is_large); });
    }

    /// Any other flag that the scenario sets may be the trouble, so each may go back to what the JVM would choose.
    void add_returns_to_default() {
        for (const FlagVerdict& flag : jvm_.verdicts) {
            if (flag.kind != FlagVerdict::Kind::modelled || !flag.row) continue;
            const std::string name(flag_table[*flag.row].name);
            const auto sets_it = [&](const Knob& knob) { return std::ranges::count(knob.axis.targets(), name) > 0; };
            const bool is_structural = name.starts_with("Unlock") || name.starts_with("Ignore") ||
                                       name.find("RAM") != std::string::npos || name.ends_with("NewSize") ||
                                       (name.starts_with("Use") && name.ends_with("GC"));
            if (is_structural || std::ranges::any_of(knobs_, sets_it)) continue;
            JvmSpec without = scenario_.jvm;
            for (std::vector<std::string>& level : without.flags) std::erase(level, flag.text);
            const Launch plain = launch(without);
            const double value = plain.flags.at(*flag.row);
            if (plain.refusal || value == jvm_.flags.at(*flag.row) || value < 0 || value >= real(unlimited)) continue;
            const bool is_switch = name.find('.') != std::string::npos && !name.ends_with("Threshold");
            add(name, {is_switch ? fmt::format("{}", value != 0) : fmt::format("{}", value)});
        }
    }

    const Scenario& scenario_;
    const Trial& before_;
    Launch jvm_;
    bool all_;
    std::vector<Knob> knobs_;
};

}  // namespace

std::vector<Knob> usual_knobs(const Scenario& scenario, const Trial& before, bool all) {
    return Chooser(scenario, before, all).choose();
}

}  // namespace jvmsim
