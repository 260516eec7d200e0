#include "study/scenario_file/scenario_reader.hpp"

#include <fmt/format.h>

#include "models/cost_factors.hpp"
#include "models/costs.hpp"
#include "study/quantities.hpp"
#include "study/scenario_file/loader_reader.hpp"
#include "study/scenario_file/rate_reader.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim {
namespace {

constexpr Count format_version = 1;
constexpr Count most_threads = 100'000;
constexpr std::size_t most_activities = 64;

void read_pins(const Node& root, Scenario& scenario) {
    for (const auto& [name, node] : root.members_of("pins")) {
        node.allow({"strength"});
        const auto strength = node.find("strength");
        scenario.pins.push_back({name, strength && strength->choice({"strong", "soft"}, "strength") == 1});
    }
}

ClassShape read_shape(const std::string& name, const Node& node) {
    node.allow({"methods", "code", "fields", "constants", "size"});
    ClassShape shape{.name = name, .size = {}};
    // The limits are the class file format's own.
    if (const auto methods = node.find("methods")) shape.methods = methods->count(0, 65'535);
    if (const auto code = node.find("code")) shape.code = code->size(0, 65'535);
    if (const auto fields = node.find("fields")) shape.fields = fields->count(0, 65'535);
    if (const auto constants = node.find("constants")) shape.constants = constants->count(0, 32'767);
    if (const auto size = node.find("size")) {
        if (node.members().size() > 1) size->fail("give either \"size\" or the methods, code, fields and constants");
        shape.size = size->size(512, 16 * mib);
    }
    return shape;
}

MethodGroupSpec read_method_group(const std::string& name, const Node& node, const Scenario& scenario) {
    node.allow({"kind", "count", "per_class", "loader", "lookup"});
    MethodGroupSpec group{.name = name};
    if (const auto kind = node.find("kind"))
        group.kind =
            static_cast<MethodGroupSpec::Kind>(kind->choice({"method", "constructor", "serialization"}, "kind"));
    if (group.kind != MethodGroupSpec::Kind::method) group.per_class = 1;
    if (const auto count = node.find("count")) group.count = count->count(1, 10'000'000);
    if (const auto per_class = node.find("per_class")) group.per_class = per_class->count(1, 65'535);
    if (const auto loader = node.find("loader")) group.loader = loader->choice(names_in(scenario.loaders), "loader");
    if (const auto lookup = node.find("lookup")) group.cached = lookup->choice({"cached", "each_call"}, "lookup") == 0;
    return group;
}

Activity read_activity(const std::string& name, const Node& node, const Scenario& scenario, StepReader& steps) {
    node.allow(
        {"threads", "first_threads", "stack", "count", "start", "rate", "arrivals", "timeout", "loader", "steps"});
    Activity activity;
    activity.name = name;
    if (const auto threads = node.find("threads")) activity.threads = static_cast<int>(threads->count(1, most_threads));
    if (const auto first = node.find("first_threads"))
        activity.first_threads = static_cast<int>(first->count(0, activity.threads));
    if (const auto stack = node.find("stack")) activity.stack = stack->size(0, gib);
    if (const auto count = node.find("count")) activity.count = count->count(0, 1'000'000'000'000'000);
    if (const auto start = node.find("start")) activity.start = start->time();
    if (const auto rate = node.find("rate")) activity.rate = read_rate(*rate, activity.start);
    if (const auto arrivals = node.find("arrivals")) {
        activity.poisson = arrivals->choice({"even", "poisson"}, "kind of arrivals") == 1;
        if (activity.poisson && !activity.rate) arrivals->fail("Poisson arrivals need a \"rate\"");
    }
    if (const auto timeout = node.find("timeout")) {
        activity.timeout = timeout->time();
        if (!activity.rate) timeout->fail("only iterations that come at a \"rate\" wait for a thread");
    }
    if (const auto loader = node.find("loader"))
        activity.context_loader = loader->choice(names_in(scenario.loaders), "loader");
    activity.steps = steps.read(node.at("steps"));
    return activity;
}

void read_activities(const Node& node, Scenario& scenario) {
    StepReader steps(scenario);
    Count threads = 0;
    for (const auto& [name, activity] : node.members()) {
        threads += scenario.activities.emplace_back(read_activity(name, activity, scenario, steps)).threads;
    }
    if (scenario.activities.empty()) node.fail("there must be at least one activity");
    if (scenario.activities.size() > most_activities)
        node.fail(fmt::format("there may be {} activities at most", most_activities));
    if (threads > most_threads)
        node.fail(fmt::format("there may be {} threads in all at most", format_count(most_threads)));
}

bool takes_no_time(const Step& step) {
    const auto* const wait = std::get_if<Wait>(&step.action);
    return wait != nullptr
               ? wait->time == 0ns
               : std::holds_alternative<Release>(step.action) || std::holds_alternative<Compile>(step.action);
}

}  // namespace

void read_machine(const Node& node, JvmSpec& jvm) {
    if (const auto jdk = node.find("jdk")) jvm.jdk = jdk->jdk();
    if (const auto cpus = node.find("cpus")) jvm.cpus = static_cast<int>(cpus->count(1, most_cpus));
    if (const auto memory = node.find("memory")) jvm.memory = memory->size(least_memory, most_memory);
    if (const auto limit = node.find("container_limit")) jvm.container_limit = limit->size(least_memory, most_memory);
    const auto flags = node.find("flags");
    jvm.flags.push_back(flags ? flags->flags() : std::vector<std::string>{});
}

void read_baseline(const Node& node, Baseline& baseline) {
    node.allow(
        {"classes", "metaspace_used", "metaspace_committed", "class_space_used", "heap_live", "code_cache", "native"});
    if (const auto native = node.find("native")) baseline.native = native->size(0, most_memory);
    if (const auto classes = node.find("classes")) baseline.classes = classes->count(0, 100'000'000);
    for (const auto& [key, figure] : {std::pair{"metaspace_used", &baseline.metaspace_used},
                                      {"metaspace_committed", &baseline.metaspace_committed},
                                      {"class_space_used", &baseline.class_space_used},
                                      {"heap_live", &baseline.heap_live},
                                      {"code_cache", &baseline.code_cache}}) {
        if (const auto size = node.find(key)) *figure = size->size(0, most_memory);
    }
    const auto committed = node.find("metaspace_committed");
    if (committed && baseline.metaspace_committed < baseline.metaspace_used)
        committed->fail("is less than metaspace_used");
    const auto class_space = node.find("class_space_used");
    if (class_space && baseline.metaspace_used && baseline.class_space_used > baseline.metaspace_used) {
        class_space->fail("is more than metaspace_used, which includes it");
    }
}

void read_costs(const Node& node, std::map<std::string, double>& costs) {
    std::vector<std::string> names = names_in(cost_table);
    for (const CostFactor& factor : cost_factors) {
        const std::string& name = names.emplace_back(factor.name);
        if (const auto value = node.find(name)) costs[name] = value->number(0, 10'000);
    }
    node.allow(names);
    for (const CostEntry& entry : cost_table) {
        const auto value = node.find(std::string(entry.name));
        if (!value) continue;
        // A bare number is in the entry's own unit. It may have a fraction, as 0.3 ns for a byte does.
        const bool bare = value->text().find_first_not_of("0123456789.e+-") == std::string::npos;
        double& cost = costs[std::string(entry.name)];
        if (entry.unit == CostEntry::Unit::share) {
            cost = value->number(0, 100);
        } else if (entry.unit == CostEntry::Unit::bytes) {
            cost = bare ? value->number(0, real(gib)) : real(value->size(0, gib));
        } else {
            cost = bare ? value->number(0, 1e13) : real(std::min<Duration>(value->time(), 1h).count());
        }
    }
}

Scenario read_scenario(const Node& root) {
    root.allow({"$schema", "format",     "title",    "description", "source",  "jvm",     "duration",
                "on_oom",  "parameters", "costs",    "baseline",    "loaders", "pins",    "classes",
                "methods", "activities", "variants", "expect",      "advice",  "unknown", "lesson"});
    if (const auto format = root.find("format"); format && format->count(1, 1'000'000) > format_version) {
        format->fail(fmt::format("this jvmsim reads format {}; the file needs a newer one", format_version));
    }
    Scenario scenario;
    if (const auto title = root.find("title")) scenario.title = title->text();
    const Node jvm = root.at("jvm");
    jvm.allow({"jdk", "flags", "cpus", "memory", "container_limit"});
    scenario.baseline.jdk = jvm.at("jdk").jdk();
    read_machine(jvm, scenario.jvm);
    if (const auto duration = root.find("duration")) scenario.duration = duration->time();
    if (const auto on_oom = root.find("on_oom"))
        scenario.continue_on_oom = on_oom->choice({"stop", "continue"}, "choice") == 1;
    if (const auto costs = root.find("costs")) read_costs(*costs, scenario.costs);
    if (const auto baseline = root.find("baseline")) read_baseline(*baseline, scenario.baseline);
    scenario.loaders = read_loaders(root);
    read_pins(root, scenario);
    for (const auto& [name, node] : root.members_of("classes")) scenario.classes.push_back(read_shape(name, node));
    for (const auto& [name, node] : root.members_of("methods"))
        scenario.methods.push_back(read_method_group(name, node, scenario));
    read_activities(root.at("activities"), scenario);
    return scenario;
}

void check_ends(const Node& root, const Scenario& scenario) {
    if (scenario.duration == 0ns) root.fail("the duration must be longer than 0");
    for (const Activity& activity : scenario.activities) {
        const Node node = root.at("activities").at(activity.name);
        if (activity.count == unlimited && !activity.rate && std::ranges::all_of(activity.steps, takes_no_time))
            node.fail("no step takes any time, so this would repeat without end; give it a \"rate\" or a \"count\"");
        if (scenario.duration < never) continue;
        if (activity.count == unlimited)
            node.fail("this would never end; give it a \"count\", or the scenario a \"duration\"");
        if (activity.rate && activity.rate->total_by(longest_time) < real(activity.count)) {
            node.at("rate").fail(
                "at this rate the count is not reached in ten years; give the scenario a \"duration\"");
        }
    }
}

void note_idleness(Scenario& scenario) {
    bool all_idle = true;
    for (const Activity& activity : scenario.activities) {
        const Duration span = std::min(scenario.duration, longest_time) - activity.start;
        if (span <= 0ns && activity.count > 0) {
            scenario.jvm.caveats.push_back(fmt::format("\"{}\" never runs: it starts at {}, and the run ends at {}",
                                                       activity.name, format_time(activity.start),
                                                       format_time(scenario.duration)));
        }
        all_idle =
            all_idle && (activity.count == 0 || span <= 0ns || (activity.rate && activity.rate->total_by(span) <= 0));
    }
    if (all_idle) scenario.jvm.caveats.emplace_back("no iteration is due before the run ends, so nothing happens");
}

}  // namespace jvmsim
