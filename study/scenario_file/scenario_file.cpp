#include "study/scenario_file/scenario_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "models/flags/arguments.hpp"
#include "models/metaspace/started_jvm.hpp"
#include "models/spelling.hpp"
#include "study/built_ins.hpp"
#include "study/scenario_file/scenario_reader.hpp"
#include "study/scenario_file/step_reader.hpp"
#include "study/scenario_file/unknowns.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t most_variants = 256;

/// A pointer into the file's own JSON, which outlives every context.
std::shared_ptr<const Json> borrowed(const Json& value) { return {std::shared_ptr<const Json>(), &value}; }

std::vector<std::string> parameter_names(const Node::Context& context) {
    std::vector<std::string> names;
    names.reserve(context.parameters.size());
    for (const auto& parameter : context.parameters) names.push_back(parameter.first);
    return names;
}

const Json& object_in(const Json& parent, const std::string& key) {
    static const Json none = Json::object();
    return parent.is_object() && parent.contains(key) && parent[key].is_object() ? parent[key] : none;
}

void remove_flags(const Node& node, std::vector<std::string>& flags) {
    std::vector<std::string> unwanted;
    for (const Node& item : node.is_list() ? node.items() : std::vector{node}) {
        const bool bare_name = !item.text().starts_with('-');
        for (const std::string& flag : bare_name ? std::vector{item.text()} : item.flags())
            unwanted.push_back(flag_name(flag));
    }
    std::vector<std::string> present;
    std::ranges::transform(flags, std::back_inserter(present), flag_name);
    for (const std::string& name : unwanted) {
        if (std::ranges::count(present, name) == 0) {
            node.fail(fmt::format("the scenario has no flag \"{}\" to remove; {}", name, spelling_hint(name, present)));
        }
        std::erase_if(flags, [&](const std::string& flag) { return flag_name(flag) == name; });
    }
}

/// The same baseline as it would be measured on another JDK.
Baseline converted(const Scenario& scenario, JdkVersion jdk) {
    const JdkProfile::BareJvm started = started_jvm(scenario, profile_for(jdk));
    const Baseline& old = scenario.baseline;
    const auto if_given = [](std::optional<Count> given, Count figure) {
        return given ? std::optional(figure) : given;
    };
    return {jdk,
            if_given(old.classes, started.classes),
            if_given(old.metaspace_used, started.metaspace_used),
            if_given(old.metaspace_committed, started.metaspace_committed),
            if_given(old.class_space_used, started.class_space_used),
            if_given(old.heap_live, started.heap_live),
            old.code_cache,
            old.native};
}

}  // namespace

void check_limits(const Changes& changes) {
    const auto outside = [](const auto& value, auto least, auto most) {
        return value && (*value < least || *value > most);
    };
    if (outside(changes.cpus, 1, most_cpus)) throw BadInput("there may be from 1 to 4,096 CPUs");
    if (outside(changes.memory, least_memory, most_memory))
        throw BadInput("the memory must be from 16m to 64t; a size without k, m or g is in bytes");
    if (outside(changes.duration, 1ns, longest_time))
        throw BadInput("the duration must be over 0 and ten years at most");
    if (outside(changes.time_limit, 1ms, never)) throw BadInput("the time limit must be 1ms at least");
}

std::string read_text(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) throw BadInput(fmt::format("{}: is a folder, not a file", path));
    std::ifstream file(path, std::ios::binary);
    if (!file) throw BadInput(fmt::format("{}: {}", path, std::generic_category().message(errno)));
    std::string text;
    for (std::istreambuf_iterator<char> at(file), end; at != end && text.size() <= JsonText::most_bytes; ++at)
        text += *at;
    return text;
}

ScenarioFile ScenarioFile::open(const std::string& name) {
    if (name == "-") return {"stdin", read_text("/dev/stdin")};
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored))
        return {name, read_text(name)};
    if (const BuiltIn* const built_in = find_built_in(name))
        return {std::string(built_in->name), std::string(built_in->text)};
    if (std::filesystem::exists(name, ignored)) return {name, read_text(name)};
    const std::string nearest = nearest_spelling(name, names_in(built_ins()));
    throw BadInput(fmt::format(
        "{}: there is no such file or built-in scenario; {}", name,
        nearest.empty() ? "`jvmsim list` shows those built in" : fmt::format("did you mean \"{}\"?", nearest)));
}

ScenarioFile::ScenarioFile(std::string name, std::string text) : json_(std::move(name), std::move(text)) {
    const Node::Context defaults = context();
    const Node root(defaults);
    const Scenario base = read_scenario(root);
    title_ = base.title;
    baseline_jdk_ = base.baseline.jdk;
    if (const auto parameters = root.find("parameters"); parameters && !parameters->is_object()) parameters->allow({});
    if (const auto description = root.find("description")) description_ = description->text();
    for (const auto& [variant, node] : root.members_of("variants")) {
        if (variants_.size() > most_variants) node.fail(fmt::format("there may be {} variants at most", most_variants));
        if (variant == Changes::base) node.fail("\"base\" is the unchanged scenario; choose another name");
        node.allow(
            {"title", "flags", "remove_flags", "jdk", "cpus", "memory", "container_limit", "set", "baseline", "costs"});
        if (const auto set = node.find("set")) set->allow(parameter_names(defaults));
        variants_.push_back(variant);
        const Node::Context changed = context({.variant = variant});
        Scenario scenario = node.find("set") ? read_scenario(Node(changed)) : base;
        apply_variant(Node(changed).at("variants").at(variant), scenario);
    }
}

Node::Context ScenarioFile::context(const Changes& changes) const {
    if (std::ranges::count(variants_, changes.variant) == 0) {
        throw BadInput(fmt::format("{}: there is no variant \"{}\"; {}", name(), changes.variant,
                                   spelling_hint(changes.variant, variants_)));
    }
    Node::Context context{json_};
    const Json& variant = object_in(object_in(json_.root(), "variants"), changes.variant);
    for (const Json* values : {&object_in(json_.root(), "parameters"), &object_in(variant, "set")}) {
        for (const auto& [key, value] : values->items()) context.parameters[key] = borrowed(value);
    }
    for (const auto& [key, typed] : changes.set) {
        if (!context.parameters.contains(key)) {
            throw BadInput(fmt::format("{}: there is no parameter \"{}\" to set; {}", name(), key,
                                       spelling_hint(key, parameter_names(context))));
        }
        const Json value = Json::parse(typed, nullptr, false);
        context.parameters[key] = std::make_shared<Json>(value.is_discarded() ? Json(typed) : value);
    }
    return context;
}

void ScenarioFile::apply_variant(const Node& variant, Scenario& scenario) const {
    if (const auto unwanted = variant.find("remove_flags")) remove_flags(*unwanted, scenario.jvm.flags.front());
    read_machine(variant, scenario.jvm);
    if (const auto costs = variant.find("costs")) read_costs(*costs, scenario.costs);
    if (const auto baseline = variant.find("baseline")) {
        if (scenario.jvm.jdk != baseline_jdk_) scenario.baseline = converted(scenario, scenario.jvm.jdk);
        read_baseline(*baseline, scenario.baseline);
    }
}

Scenario ScenarioFile::scenario(const Changes& changes) const {
    const Node::Context values = context(changes);
    const Node root(values);
    Scenario scenario = read_scenario(root);
    scenario.baseline.jdk = baseline_jdk_;
    if (changes.variant != Changes::base) apply_variant(root.at("variants").at(changes.variant), scenario);
    scenario.jvm.flags.resize(2);
    scenario.jvm.flags.push_back(changes.flags);
    scenario.jvm.jdk = changes.jdk.value_or(scenario.jvm.jdk);
    scenario.jvm.cpus = changes.cpus.value_or(scenario.jvm.cpus);
    scenario.jvm.memory = changes.memory.value_or(scenario.jvm.memory);
    // The scenario's own costs describe its application, so they win over a machine's profile.
    scenario.costs.insert(changes.costs.begin(), changes.costs.end());
    scenario.duration = changes.duration.value_or(scenario.duration);
    scenario.seed = changes.seed;
    scenario.exact = changes.exact;
    read_unknowns(root, baseline_jdk_, scenario);
    scenario.time_limit = changes.time_limit.value_or(scenario.time_limit);
    check_ends(root, scenario);
    note_idleness(scenario);
    return scenario;
}

std::string ScenarioFile::place_of_flags(std::size_t level, const Changes& changes) const {
    if (level >= 2) return fmt::format("{}: command line", name());
    const std::string path = level == 0 ? "jvm.flags" : fmt::format("variants.{}.flags", changes.variant);
    return fmt::format("{}: {}", json_.place_of(path), path);
}

}  // namespace jvmsim
