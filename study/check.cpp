#include "study/check.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "models/meter.hpp"
#include "models/simulate.hpp"
#include "study/built_ins.hpp"
#include "study/run.hpp"

namespace jvmsim {
namespace {

std::vector<Node> claim_nodes(const Node::Context& context) {
    const std::optional<Node> list = Node(context).find("expect");
    return !list ? std::vector<Node>{} : list->is_list() ? list->items() : std::vector{*list};
}

std::map<Reading, Meter> measure(const ScenarioFile& file, Changes changes, const std::vector<Expectation>& claims,
                                 std::vector<std::string>& warnings) {
    std::map<Reading, Meter> meters;
    for (const Expectation& claim : claims) {
        for (const Reading& reading : claim.readings()) meters.try_emplace(reading, reading.window);
    }
    for (const std::string& variant : file.variants()) {
        std::vector<Observer*> observers;
        for (auto& [reading, meter] : meters) {
            if (reading.variant == variant) observers.push_back(&meter);
        }
        if (observers.empty()) continue;
        changes.variant = variant;
        const Scenario scenario = file.scenario(changes);
        const Launch jvm = launch(scenario.jvm);
        if (jvm.refusal) warnings.push_back(fmt::format("{} would not start: {}", variant, *jvm.refusal));
        for (const std::string& warning : warnings_about(scenario.jvm, jvm)) {
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
        }
        simulate(scenario, observers);
    }
    return meters;
}

}  // namespace

std::vector<Expectation> read_expectations(const ScenarioFile& file) {
    const Node::Context context = file.context();
    std::vector<Expectation> claims;
    for (const Node& node : claim_nodes(context)) {
        claims.push_back(node.parsed([&](const std::string& text) { return Expectation(text, file.variants()); }));
    }
    return claims;
}

CheckedFile check(const ScenarioFile& file, const Changes& changes) {
    const std::vector<Expectation> claims = read_expectations(file);
    CheckedFile result{file.name(), {}, {}};
    const std::map<Reading, Meter> meters = measure(file, changes, claims, result.warnings);
    const Expectation::Source source = [&](const Reading& reading) -> const Metrics& {
        return meters.at(reading).metrics();
    };

    std::set<std::string> expected_to_fail;
    for (const Expectation& claim : claims) {
        if (claim.expects_failure() && claim.evaluate(source).holds) {
            expected_to_fail.insert(claim.readings().front().variant);
        }
    }
    const Node::Context context = file.context();
    const std::vector<Node> nodes = claim_nodes(context);
    for (const Expectation& claim : claims) {
        Expectation::Verdict verdict = claim.evaluate(source);
        for (const Reading& reading : claim.readings()) {
            const Outcome outcome = source(reading).outcome;
            if (outcome == Outcome::completed || expected_to_fail.contains(reading.variant)) continue;
            verdict = {false,
                       fmt::format("{} ended with {}, and no claim expects that", reading.variant, name_of(outcome))};
        }
        result.claims.push_back({claim.text(), nodes[result.claims.size()].place(), verdict.holds, verdict.detail});
    }
    return result;
}

std::vector<ScenarioFile> scenarios_at(const std::string& path) {
    namespace fs = std::filesystem;
    std::vector<ScenarioFile> files;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        std::set<std::string> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            const std::string name = entry.path().filename().string();
            const bool is_scenario =
                (name.ends_with(".json") || name.ends_with(".jsonc")) && !name.ends_with(".schema.json");
            if (is_scenario && entry.is_regular_file() && !name.starts_with('.')) found.insert(entry.path().string());
        }
        for (const std::string& name : found) files.push_back(ScenarioFile::open(name));
        return files;
    }
    for (const BuiltIn& built_in : built_ins()) {
        if (built_in.folder == path) files.emplace_back(std::string(built_in.name), std::string(built_in.text));
    }
    if (files.empty()) files.push_back(ScenarioFile::open(path));
    return files;
}

}  // namespace jvmsim
