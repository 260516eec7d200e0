#include "study/scenario_file/step_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/quantities.hpp"

namespace jvmsim {
namespace {

constexpr Count most_steps = 2000;
constexpr int most_depth = 32;
constexpr Count most_count = 1'000'000'000'000;

struct StepKind {
    std::string name;
    std::vector<std::string> options;
};

const std::vector<StepKind>& step_kinds() {
    static const std::vector<StepKind> kinds{
        {"allocate", {"object_size", "keep"}},
        {"define", {"loader", "count", "keep", "distinct"}},
        {"invoke", {"count", "steps"}},
        {"log_exception", {}},
        {"compute", {"distribution"}},
        {"sleep", {"distribution"}},
        {"system_gc", {}},
    };
    return kinds;
}

const StepKind& kind_of(const Node& node) {
    const StepKind* found = nullptr;
    std::vector<std::string> keys{"every", "chance"};
    for (const StepKind& kind : step_kinds()) {
        keys.push_back(kind.name);
        if (!node.is_object() || !node.find(kind.name)) continue;
        if (found != nullptr)
            node.fail(
                fmt::format("a step does one thing, but this has both \"{}\" and \"{}\"", found->name, kind.name));
        found = &kind;
    }
    for (const StepKind& kind : step_kinds()) {
        if (found == nullptr || found == &kind) keys.insert(keys.end(), kind.options.begin(), kind.options.end());
    }
    node.allow(keys);
    if (found == nullptr) node.fail(fmt::format("a step needs one of {}", fmt::join(names_in(step_kinds()), ", ")));
    return *found;
}

Count optional_count(const Node& node, const std::string& key, Count otherwise, Count least, Count most) {
    const auto value = node.find(key);
    return value ? value->count(least, most) : otherwise;
}

Keep read_keep(const Node& step) {
    const auto node = step.find("keep");
    if (!node) return {};
    const std::string text = node->text();
    if (text.find_first_of("0123456789") == std::string::npos) {
        if (text != "forever") node->fail(fmt::format("\"{}\" is not a count, a time or \"forever\"", text));
        return {.passes = unlimited};
    }
    if (text.find_first_not_of("0123456789,._e+- ") == std::string::npos) return {.passes = node->count(0, most_count)};
    const Duration time = node->time();
    return time > 0ns ? Keep{unlimited, time} : Keep{};
}

Allocate read_allocate(const Node& node) {
    Allocate step{.size = node.at("allocate").size(0, 1024 * gib), .keep = read_keep(node)};
    if (const auto size = node.find("object_size")) step.object_size = size->size(16, 16 * gib);
    return step;
}

Wait read_wait(const Node& node, const std::string& kind) {
    const auto distribution = node.find("distribution");
    return {node.at(kind).time(), kind == "compute",
            distribution && distribution->choice({"constant", "exponential"}, "distribution") == 1};
}

}  // namespace

std::vector<Step> StepReader::read(const Node& list, int depth, double calls) {
    if (depth > most_depth) list.fail(fmt::format("steps may be nested {} deep at most", most_depth));
    std::vector<Step> steps;
    for (const Node& item : list.items()) {
        if (++steps_ > most_steps)
            item.fail(fmt::format("a scenario may have {} steps at most", format_count(most_steps)));
        Step step = read_step(item, depth, calls);
        if (step.chance > 0) steps.push_back(std::move(step));
    }
    return steps;
}

Step StepReader::read_step(const Node& node, int depth, double calls) {
    const std::string& kind = kind_of(node).name;
    Step step{.action = SystemGc{}, .every = optional_count(node, "every", 1, 1, most_count)};
    if (const auto chance = node.find("chance")) step.chance = chance->number(0, 1);
    bool does_nothing = false;
    if (kind == "allocate") {
        does_nothing = step.action.emplace<Allocate>(read_allocate(node)).size == 0;
    } else if (kind == "define") {
        does_nothing = step.action.emplace<Define>(read_define(node)).count == 0;
    } else if (kind == "invoke") {
        does_nothing = step.action.emplace<Invoke>(read_invoke(node, depth, calls)).count == 0;
    } else if (kind == "log_exception") {
        step.action = LogException{node.at(kind).choice({"plain", "extended"}, "pattern") == 1};
    } else if (kind == "system_gc") {
        does_nothing = !node.at(kind).boolean();
    } else {
        step.action = read_wait(node, kind);
    }
    if (does_nothing) step.chance = 0;
    return step;
}

Define StepReader::read_define(const Node& node) const {
    Define step{.shape = node.at("define").choice(names_in(scenario_.classes), "class shape"),
                .count = optional_count(node, "count", 1, 0, 10'000'000),
                .keep = read_keep(node),
                .distinct = optional_count(node, "distinct", unlimited, 1, most_count)};
    if (const auto loader = node.find("loader")) {
        std::vector<std::string> names = names_in(scenario_.loaders);
        names.insert(names.end(), {"new", "anonymous"});
        const std::size_t index = loader->choice(names, "loader");
        if (index < scenario_.loaders.size()) step.loader = index;
        if (names[index] == "new") step.into = Define::Into::new_loader;
        if (names[index] == "anonymous") step.into = Define::Into::anonymous;
    }
    // A named loader lives for ever, and its classes with it, whatever else holds them.
    if (step.into == Define::Into::named_loader) step.keep = {};
    return step;
}

Invoke StepReader::read_invoke(const Node& node, int depth, double calls) {
    Invoke step{node.at("invoke").choice(names_in(scenario_.methods), "method group"),
                optional_count(node, "count", 1, 0, most_count),
                {}};
    calls *= real(step.count);
    if (calls > real(most_count))
        node.fail(fmt::format("one iteration may make {} calls at most", format_count(most_count)));
    if (const auto inner = node.find("steps")) step.steps = read(*inner, depth + 1, calls);
    return step;
}

}  // namespace jvmsim
