#include "study/tune/knobs.hpp"

#include <fmt/format.h>

#include <cmath>

#include "models/flags/launch.hpp"
#include "study/sweep/range.hpp"
#include "study/sweep/sweep.hpp"

namespace jvmsim {
namespace {

/// The values of a range that has no count or step.
constexpr std::size_t usual_steps = 65;

bool overlap(const Axis& a, const Axis& b) {
    const std::vector<std::string> targets = a.targets();
    return std::ranges::find_first_of(targets, b.targets()) != targets.end();
}

/// Puts the values in order, and finds the scenario's place among them and the collectors that read the flag.
void settle(Knob& knob, const Launch& jvm) {
    Axis& axis = knob.axis;
    if (knob.ordered) return;
    const std::optional<std::size_t> row = row_named(flag_table, axis.targets().back());
    if (row && axis.kind != Axis::Kind::parameter) knob.readers &= flag_table[*row].readers;
    knob.ordered = axis.values.size() > 2 && axis.in_order().size() == axis.values.size();
    if (!knob.ordered) return;
    std::ranges::stable_sort(axis.values, {}, &Axis::Value::number);
    knob.home = knob.size() / 2;
    // These two mean "no goal" and "when the JVM sees fit" where they are not set.
    if (!row || jvm.flags.at(*row) < 0 || (axis.name == "MaxGCPauseMillis" && jvm.flags.at(*row) >= real(unlimited)))
        return;
    const auto distance = [now = jvm.flags.at(*row)](const Axis::Value& value) {
        return std::abs(std::log((std::abs(*value.number) + 1) / (now + 1)));
    };
    knob.home = static_cast<int>(std::ranges::min_element(axis.values, {}, distance) - axis.values.begin());
}

}  // namespace

SearchSpace::SearchSpace(const ScenarioFile& file, const Changes& changes, const Trial& before,
                         const std::vector<std::string>& vary, const std::vector<std::string>& keep)
    : file_(file), changes_(changes) {
    const Scenario scenario = file.scenario(changes);
    std::vector<Knob> usual = usual_knobs(scenario, before, !vary.empty());
    if (vary.size() > Sweep::most_axes) throw BadInput(fmt::format("there may be {} axes at most", Sweep::most_axes));
    std::vector<Axis> named;
    for (const std::string& text : vary) {
        if (text.find('=') != std::string::npos) {
            knobs_.push_back({.axis = Axis::parse(text, file, usual_steps), .optional = false});
        } else {
            const Axis axis = Axis::named(text, file);
            const auto found = std::ranges::find_if(usual, [&](const Knob& knob) { return overlap(knob.axis, axis); });
            if (found == usual.end())
                throw BadInput(fmt::format("--vary {0}: it has no usual range here; write {0}=FROM..TO", axis.name));
            knobs_.push_back(*found);
        }
        const Axis& axis = named.emplace_back(knobs_.back().axis);
        if (axis.kind == Axis::Kind::duration || axis.kind == Axis::Kind::seed)
            throw BadInput(fmt::format("--vary {}: that would change the question, not answer it", axis.name));
    }
    require_distinct(named);
    if (vary.empty()) knobs_ = std::move(usual);
    for (const std::string& name : keep) {
        const Axis kept = Axis::named(name, file);
        std::erase_if(knobs_, [&](const Knob& knob) { return overlap(knob.axis, kept); });
    }
    std::erase_if(knobs_, [](const Knob& knob) { return knob.size() == 0; });
    // The young generation's share needs the heap's size.
    std::ranges::stable_partition(knobs_, [](const Knob& knob) { return knob.axis.name != "Xmn" || !knob.apply; });
    const Launch jvm = launch(scenario.jvm);
    for (Knob& knob : knobs_) settle(knob, jvm);
}

Setting SearchSpace::setting_at(const Choice& point) const {
    Setting setting{changes_};
    for (std::size_t index = 0; index < knobs_.size(); ++index) {
        if (point[index] == untouched) continue;
        const Knob& knob = knobs_[index];
        const Axis::Value& value = knob.axis.values[static_cast<std::size_t>(point[index])];
        knob.apply ? knob.apply(value, setting) : knob.axis.apply(value, setting);
        if (knob.axis.targets() != std::vector<std::string>{"MaxHeapSize"} || !value.number) continue;
        // The JVM would refuse a heap that starts larger than it may be.
        const FlagValues flags = launch(file_.scenario(setting.changes).jvm).flags;
        const auto sets_initial = [](const Knob& other) { return other.axis.targets().front() == "InitialHeapSize"; };
        if (flags.given("InitialHeapSize") && flags["InitialHeapSize"] > *value.number &&
            std::ranges::none_of(knobs_, sets_initial))
            setting.flags.insert(setting.flags.end() - 1, "-Xms" + value.text);
    }
    return setting;
}

Scenario SearchSpace::scenario_at(const Choice& point) const { return setting_at(point).scenario(file_); }

CollectorKind SearchSpace::collector_at(const Choice& point) const {
    const std::optional<CollectorKind> chosen = setting_at(point).collector;
    return chosen ? *chosen : launch(file_.scenario(changes_).jvm).collector;
}

std::vector<Choice> SearchSpace::starts() const {
    Choice first;
    for (const Knob& knob : knobs_) first.push_back(knob.optional ? untouched : knob.home);
    const auto choice =
        std::ranges::find(knobs_, Axis::Kind::collector, [](const Knob& knob) { return knob.axis.kind; });
    if (choice == knobs_.end()) return {first};
    std::vector<Choice> all;
    for (int position = choice->optional ? untouched : 0; position < choice->size(); ++position)
        all.emplace_back(first)[static_cast<std::size_t>(choice - knobs_.begin())] = position;
    return all;
}

Choice SearchSpace::roomiest(Choice point) const {
    for (std::size_t index = 0; index < knobs_.size(); ++index) {
        const std::string flag = knobs_[index].axis.targets().back();
        const std::vector<std::size_t> order = knobs_[index].axis.in_order();
        if (order.size() > 1 &&
            ((flag.starts_with("Max") && flag.ends_with("Size")) || flag == "CompressedClassSpaceSize"))
            point[index] = static_cast<int>(order.back());
    }
    return point;
}

std::vector<std::string> SearchSpace::changes_at(const Choice& point, std::optional<std::size_t> knob) const {
    const Setting setting = setting_at(point);
    const Launch before = launch(file_.scenario(changes_).jvm);
    const Launch after = launch(setting.scenario(file_).jvm);
    std::vector<std::string> words;
    const auto is_wanted = [&](std::size_t index) {
        return point[index] != untouched && knob.value_or(index) == index;
    };
    Choice without = point;
    if (knob) without[*knob] = untouched;
    const std::vector<std::string> others = knob ? changes_at(without) : std::vector<std::string>{};
    for (const FlagVerdict& flag : after.verdicts) {
        const auto is_same = [&](const std::string& other) { return flag_name(other) == flag_name(flag.text); };
        const bool is_idle =
            flag.kind == FlagVerdict::Kind::ignored ||
            (flag.row && before.flags.given_at(*flag.row) && before.flags.at(*flag.row) == after.flags.at(*flag.row) &&
             std::ranges::count(before.verdicts, flag.text, &FlagVerdict::text) > 0);
        if (flag.level > 2 && !is_idle && std::ranges::none_of(others, is_same)) words.push_back(flag.text);
    }
    for (std::size_t index = 0; index < knobs_.size(); ++index) {
        if (!is_wanted(index)) continue;
        const Axis& axis = knobs_[index].axis;
        const std::string& value = axis.values[static_cast<std::size_t>(point[index])].text;
        if (axis.kind == Axis::Kind::parameter) {
            words.push_back(fmt::format("--set {}={}", axis.name, value));
        } else if (axis.kind > Axis::Kind::parameter && axis.kind != Axis::Kind::collector) {
            words.push_back(fmt::format("--{} {}", axis.name, value));
        } else if (value == Axis::unset) {
            words.push_back(fmt::format("(remove {})", axis.name));
        }
    }
    return words;
}

std::vector<std::string> SearchSpace::line_at(const Choice& point) const {
    const Launch jvm = launch(scenario_at(point).jvm);
    std::vector<std::string> line;
    for (const FlagVerdict& flag : jvm.verdicts) {
        const bool is_dropped =
            flag.kind == FlagVerdict::Kind::ignored && (flag.level > 2 || flag.reason.starts_with("dropped"));
        if (is_dropped) continue;
        const auto earlier = std::ranges::find(line, flag_name(flag.text), flag_name);
        const bool unlocks = flag.text.starts_with("-XX:+Unlock");
        if (flag.row && earlier != line.end() && unlocks) continue;
        // Only modelled flags are merged: others, such as -Xlog, add up.
        if (flag.row && earlier != line.end()) line.erase(earlier);
        line.push_back(flag.text);
    }
    return line;
}

}  // namespace jvmsim
