#include "study/scenario_file/step_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "study/quantities.hpp"
#include "study/scenario_file/loader_reader.hpp"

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
        {"allocate", {"object_size", "keep", "pin"}},
        {"define", {"loader", "count", "keep", "distinct", "pin", "heap", "lookups"}},
        {"new_loader", {"keep", "pin", "heap", "lookups"}},
        {"invoke", {"count", "steps"}},
        {"log_exception", {"log4j", "async_appender"}},
        {"find_class", {"names", "found_in", "cache"}},
        {"release", {}},
        {"compile", {"keep"}},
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
    if (node->is_object()) node->fail("only \"allocate\" takes a distribution of lifetimes");
    const std::string text = node->text();
    if (text.find_first_of("0123456789") == std::string::npos) {
        if (text != "forever") node->fail(fmt::format("\"{}\" is not a count, a time or \"forever\"", text));
        return {.passes = unlimited};
    }
    if (text.find_first_not_of("0123456789,._e+- ") == std::string::npos) return {.passes = node->count(0, most_count)};
    const Duration time = node->time();
    return time > 0ns ? Keep{unlimited, time} : Keep{};
}

Keep read_lifetimes(const Node& node) {
    const auto median = node.find("lognormal");
    node.allow(median ? std::vector<std::string>{"lognormal", "sigma"}
                      : std::vector<std::string>{"exponential", "lognormal"});
    Keep keep{unlimited, median ? median->time() : node.at("exponential").time(),
              median ? Keep::Distribution::lognormal : Keep::Distribution::exponential};
    if (const auto sigma = node.find("sigma")) keep.sigma = sigma->number(0, 2.5);
    return keep.time > 0ns ? keep : Keep{};
}

LogException read_log_exception(const Node& node) {
    LogException step{static_cast<LogException::Pattern>(
        node.at("log_exception").choice({"plain", "extended", "unspecified"}, "pattern"))};
    if (const auto async = node.find("async_appender")) step.async_appender = async->boolean();
    const auto version = node.find("log4j");
    if (!version) return step;
    const std::string text = version->text();
    const bool well_formed = text.starts_with("2.") && text.find_first_not_of("0123456789.") == std::string::npos;
    if (!well_formed || std::from_chars(&text[2], text.data() + text.size(), step.log4j).ec != std::errc{})
        version->fail(fmt::format("\"{}\" is no version of log4j 2, such as \"2.17.1\"", version->text()));
    // As a JSON number, 2.20 has become 2.2.
    if (!version->is_text() && step.log4j < 10) version->fail("write the version in quotes");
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
        step.action = read_log_exception(node);
    } else if (kind == "new_loader") {
        step.action = read_new_loader(node);
        does_nothing = !node.at(kind).boolean();
    } else if (kind == "find_class") {
        step.action = read_find_class(node);
    } else if (kind == "release") {
        step.action = Release{node.at(kind).choice(names_in(scenario_.pins), "pin")};
    } else if (kind == "compile") {
        does_nothing = step.action
                           .emplace<Compile>(Compile{node.at(kind).size(0, gib),
                                                     node.find("keep") ? read_keep(node) : Keep{unlimited}})
                           .size == 0;
    } else if (kind == "system_gc") {
        does_nothing = !node.at(kind).boolean();
    } else {
        step.action = read_wait(node, kind);
    }
    if (does_nothing) step.chance = 0;
    return step;
}

std::optional<std::size_t> StepReader::read_pin(const Node& node) const {
    const auto pin = node.find("pin");
    return pin ? std::optional(pin->choice(names_in(scenario_.pins), "pin")) : std::nullopt;
}

Allocate StepReader::read_allocate(const Node& node) const {
    const auto keep = node.find("keep");
    Allocate step{.size = node.at("allocate").size(0, 1024 * gib),
                  .keep = keep && keep->is_object() ? read_lifetimes(*keep) : read_keep(node),
                  .pin = read_pin(node)};
    if (const auto size = node.find("object_size")) step.object_size = size->size(16, 16 * gib);
    if (step.pin && !step.keep.nothing()) keep->fail("an allocation is held either by a \"pin\" or as \"keep\" says");
    return step;
}

Define StepReader::read_new_loader(const Node& node) const {
    const auto heap = node.find("heap");
    return {.shape = {},
            .into = Define::Into::new_loader,
            .keep = read_keep(node),
            .pin = read_pin(node),
            .heap = heap ? heap->size(0, 64 * gib) : 0,
            .lookups = optional_count(node, "lookups", 0, 0, 100'000)};
}

Define StepReader::read_define(const Node& node) const {
    Define step = read_new_loader(node);
    step.shape = node.at("define").choice(names_in(scenario_.classes), "class shape");
    step.count = optional_count(node, "count", 1, 0, 10'000'000);
    step.distinct = optional_count(node, "distinct", unlimited, 1, most_count);
    step.into = Define::Into::named_loader;
    if (const auto loader = node.find("loader")) {
        std::vector<std::string> names = names_in(scenario_.loaders);
        for (const auto& [word, into] : loader_words) names.emplace_back(word);
        const std::size_t index = loader->choice(names, "loader");
        if (index < scenario_.loaders.size()) {
            step.loader = index;
        } else {
            step.into = loader_words[index - scenario_.loaders.size()].second;
        }
    }
    if (step.into != Define::Into::new_loader && (step.heap > 0 || step.lookups > 0))
        node.fail("\"heap\" and \"lookups\" need \"loader\": \"new\"");
    // A named loader lives for ever, and its classes with it, whatever else holds them.
    if (step.into == Define::Into::named_loader) step.keep = {};
    return step;
}

FindClass StepReader::read_find_class(const Node& node) const {
    const std::vector<std::string> loaders = names_in(scenario_.loaders);
    FindClass step{.loader = node.at("find_class").choice(loaders, "loader"),
                   .cache = optional_count(node, "cache", 0, 0, most_count)};
    const auto names = node.find("names");
    step.names = names && names->text() == "unique" ? unlimited : optional_count(node, "names", 1, 1, most_count);
    const auto owner = node.find("found_in");
    if (!owner) return step;
    step.found_in = owner->choice(loaders, "loader");
    std::size_t ancestor = step.loader;
    while (ancestor != 0 && ancestor != step.found_in) ancestor = scenario_.loaders[ancestor].parent;
    if (ancestor != step.found_in) owner->fail(fmt::format("\"{}\" never asks that loader", loaders[step.loader]));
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
