#include "study/workshop/lesson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "models/flags/launch.hpp"
#include "models/simulate.hpp"
#include "study/built_ins.hpp"
#include "study/quantities.hpp"
#include "study/scenario_file/step_reader.hpp"
#include "study/story.hpp"

namespace jvmsim {
namespace {

constexpr std::string_view collector = "collector";

std::size_t row_of(std::string_view flag) {
    return static_cast<std::size_t>(std::ranges::find(flag_table, flag, &ModelledFlag::name) - flag_table.begin());
}

}  // namespace

Lesson::Lesson(ScenarioFile file) : file_(std::move(file)) {
    const Node::Context context = file_.context();
    const Node root(context);
    const Node lesson = root.at("lesson");
    lesson.allow({"minutes", "goal", "fixed", "may_set"});
    if (const auto time = lesson.find("minutes")) minutes = time->count(1, 1000);
    for (const Node& claim : lesson.at("goal").items()) {
        goal.push_back(
            claim.parsed([&](const std::string& text) { return Expectation(text, file_.variants()).text(); }));
    }
    place_ = lesson.at("goal").place();
    if (goal.empty()) lesson.at("goal").fail("there must be at least one claim");
    std::vector<std::string> settings = names_in(flag_table);
    settings.emplace_back(collector);
    if (const auto list = lesson.find("fixed")) {
        for (const Node& name : list->items()) fixed.push_back(settings[name.choice(settings, "flag")]);
    }
    for (const auto& [name, choices] : lesson.members_of("may_set")) {
        if (!context.parameters.contains(name)) choices.fail("the scenario has no such parameter");
        Parameter& parameter = parameters.emplace_back(Parameter{name, {}});
        for (const Node& choice : choices.items()) parameter.choices.push_back(choice.text());
    }
}

std::optional<Lesson> Lesson::find(const std::string& name) {
    const std::filesystem::path path(name);
    if (const BuiltIn* const original = find_built_in("workshop/" + path.filename().string()))
        return Lesson({std::string(original->name), std::string(original->text)});
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
    ScenarioFile file = ScenarioFile::open(name);
    return file.json().contains("lesson") ? std::optional(Lesson(std::move(file))) : std::nullopt;
}

void Lesson::require_permitted(const Changes& changes) const {
    const auto refuse = [&](const std::string& cause) { throw BadInput(fmt::format("{}: {}", file_.name(), cause)); };
    if (changes.jdk || changes.cpus || changes.memory || changes.duration || !changes.costs.empty() || changes.exact ||
        changes.seed != Changes{}.seed) {
        refuse("a lesson is checked on its own JDK, machine and workload; give only JVM flags and --set");
    }
    for (const auto& [name, value] : changes.set) {
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        if (parameter == parameters.end()) {
            refuse(parameters.empty()
                       ? "this lesson is to be solved with JVM flags alone"
                       : fmt::format("this lesson lets you set only {}", fmt::join(names_in(parameters), ", ")));
        }
        if (std::ranges::count(parameter->choices, value) == 0)
            refuse(fmt::format("{} may be {}", name, fmt::join(parameter->choices, " or ")));
    }
    // Final values are compared, since many flags lead to the same one.
    const Launch own = launch(file_.scenario().jvm);
    const Launch changed = launch(file_.scenario(changes).jvm);
    if (changed.refusal) return;
    for (const std::string& name : fixed) {
        const bool same = name == collector ? changed.collector == own.collector
                                            : changed.flags.at(row_of(name)) == own.flags.at(row_of(name));
        if (!same)
            refuse(fmt::format("these flags change {}, which this lesson keeps fixed",
                               name == collector ? "the collector" : name));
    }
}

CheckedFile Lesson::check(const Changes& changes) const {
    require_permitted(changes);
    Json json = file_.json();
    json["expect"] = goal;
    json.erase("advice");
    CheckedFile result = jvmsim::check(ScenarioFile(file_.name(), json.dump()), changes);
    const Metrics metrics = simulate(file_.scenario(changes));
    if (metrics.outcome != Outcome::completed) {
        const std::optional<double> elapsed = metrics["elapsed_s"];
        const std::string when = elapsed ? ", after " + format_time(from_seconds(*elapsed)) : "";
        result.claims = {
            {"outcome == completed", "", false, fmt::format("{}{}", error_message(metrics.outcome), when)}};
    }
    for (CheckedClaim& claim : result.claims) claim.place = place_;
    return result;
}

}  // namespace jvmsim
