#include "study/scenario_file/loader_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/scenario_file/step_reader.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t most_loaders = 256;

/// The web application loaders of Tomcat's releases.
const std::vector<LoaderSpec>& presets() {
    static const std::vector<LoaderSpec> all{
        {.name = "tomcat7",
         .parallel_capable = false,
         .child_first = true,
         .not_found_cache = 1000,
         .close_jars_after = 90s},
        {.name = "tomcat8.5", .child_first = true, .close_jars_every = 10s},
        {.name = "tomcat9.0.97", .child_first = true, .not_found_cache = 1000, .close_jars_every = 10s},
    };
    return all;
}

LoaderSpec read_loader(const std::string& name, const Node& node, const std::vector<LoaderSpec>& earlier) {
    node.allow({"preset", "parent", "jars", "parallel_capable", "child_first", "not_found_cache", "close_jars_every",
                "close_jars_after"});
    const auto preset = node.find("preset");
    LoaderSpec loader = preset ? presets()[preset->choice(names_in(presets()), "preset")] : LoaderSpec{};
    loader.name = name;
    if (const auto parent = node.find("parent")) {
        if (name == "app") parent->fail("\"app\" is the root of all the others");
        loader.parent = parent->choice(names_in(earlier), "loader above this one");
    }
    if (const auto jars = node.find("jars")) loader.jars = jars->count(0, 100'000);
    if (const auto capable = node.find("parallel_capable")) loader.parallel_capable = capable->boolean();
    if (const auto first = node.find("child_first")) loader.child_first = first->boolean();
    if (const auto cache = node.find("not_found_cache")) loader.not_found_cache = cache->count(0, 1'000'000'000);
    const auto every = node.find("close_jars_every");
    const auto after = node.find("close_jars_after");
    if (every && after) after->fail("give either this or \"close_jars_every\"");
    if (every || after) {
        const Node& given = every ? *every : *after;
        loader.close_jars_every = loader.close_jars_after = never;
        (every ? loader.close_jars_every : loader.close_jars_after) =
            given.text() == "never" ? never : std::max<Duration>(given.time(), 1ms);
    }
    return loader;
}

}  // namespace

std::vector<LoaderSpec> read_loaders(const Node& root) {
    std::vector<LoaderSpec> loaders = Scenario{}.loaders;
    for (const auto& [name, node] : root.members_of("loaders")) {
        if (std::ranges::count(loader_words, name, [](const auto& word) { return word.first; }) > 0)
            node.fail(fmt::format("\"{}\" has a meaning of its own; choose another name", name));
        if (loaders.size() > most_loaders)
            node.fail(fmt::format("there may be {} named loaders at most", most_loaders));
        const LoaderSpec loader = read_loader(name, node, loaders);
        (name == "app" ? loaders.front() : loaders.emplace_back()) = loader;
    }
    return loaders;
}

}  // namespace jvmsim
