#include "study/verify/replay_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/overloaded.hpp"

namespace jvmsim {
namespace {

template <class Steps, class Visit>
void for_each_step(Steps& steps, const Visit& visit) {
    for (auto& step : steps) {
        visit(step);
        if (auto* invoke = std::get_if<Invoke>(&step.action)) for_each_step(invoke->steps, visit);
    }
}

class Words {
public:
    Words(const Scenario& scenario, const std::string& logger) : scenario_(scenario), logger_(logger) {}

    template <class... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

    void add_activity(const Activity& activity) {
        add("activity", activity.threads, activity.count, activity.start);
        add(activity.rate ? activity.rate->steps().size() : 0);
        if (activity.rate) {
            add(activity.rate->period() == never ? 0ns : activity.rate->period());
            for (const RateCurve::Step& step : activity.rate->steps()) add(step.at, step.per_second);
        }
        add(activity.poisson, activity.context_loader);
        add_steps(activity.steps);
    }

    [[nodiscard]] std::string text() const { return text_.substr(1) + "\n"; }

private:
    void add_one(Duration time) { add_one(time.count()); }
    void add_one(bool value) { add_one(value ? 1 : 0); }
    void add_one(double fraction) { add_one(whole(fraction * 1e6 + 0.5)); }
    void add_one(const Keep& keep) { add(keep.passes, keep.time); }
    void add_one(const auto& value) { text_ += fmt::format(" {}", value); }

    void add_steps(const std::vector<Step>& steps) {
        add(steps.size());
        for (const Step& step : steps) {
            add(step.every, step.chance);
            std::visit(Overloaded{
                           [&](const Allocate& allocate) {
                               const Bytes size = std::max<Bytes>(allocate.size, 16);
                               add("allocate", size, std::min(size, allocate.object_size), allocate.keep);
                           },
                           [&](const Define& define) {
                               const ClassShape& shape = scenario_.classes[define.shape];
                               add("define", shape.methods, shape.code, shape.fields, shape.constants, define.count);
                               add(define.into == Define::Into::named_loader ? static_cast<Count>(define.loader) : -1);
                               add(define.keep, define.distinct);
                           },
                           [&](const Invoke& invoke) {
                               add("invoke", invoke.group, invoke.count);
                               add_steps(invoke.steps);
                           },
                           [&](const LogException& log) {
                               add("log_exception", logger_, log.extended ? "extended" : "plain");
                           },
                           [&](const Wait& wait) { add("wait", wait.time, wait.on_cpu, wait.exponential); },
                           [&](const SystemGc&) { add("system_gc"); },
                       },
                       step.action);
        }
    }

    const Scenario& scenario_;
    const std::string& logger_;
    std::string text_;
};

}  // namespace

std::vector<std::string> make_replayable(Scenario& scenario) {
    std::vector<std::string> notes;
    for (ClassShape& shape : scenario.classes) {
        if (!shape.size) continue;
        constexpr Bytes empty_class = 830;
        constexpr Bytes with_one_method = 232;
        shape = {shape.name,  std::clamp<Count>((*shape.size - empty_class) / with_one_method, 0, 60'000), 64, 0, 0,
                 std::nullopt};
        notes.push_back(fmt::format("class \"{}\" is given by size, so a class of {} methods stands in for it",
                                    shape.name, shape.methods));
    }
    for (Activity& activity : scenario.activities) {
        for_each_step(activity.steps, [&](Step& step) {
            auto* const define = std::get_if<Define>(&step.action);
            if (define == nullptr) return;
            const std::string& shape = scenario.classes[define->shape].name;
            if (define->into == Define::Into::anonymous) {
                define->into = Define::Into::new_loader;
                notes.push_back(fmt::format(
                    "defining \"{}\" as anonymous classes cannot be replayed; new loaders stand in", shape));
            }
            if (define->distinct == unlimited || define->into == Define::Into::named_loader) return;
            if (!define->keep.nothing() && (define->keep.passes != unlimited || define->keep.time != never)) {
                notes.push_back(
                    fmt::format("a cache of \"{}\" that expires cannot be replayed; it keeps all its classes", shape));
            }
            define->keep = {.passes = unlimited};
        });
    }
    if (!scenario.loaders.front().parallel_capable) {
        scenario.loaders.front().parallel_capable = true;
        notes.emplace_back("a real application loader is always parallel capable");
    }
    return notes;
}

std::string replay_words(const Scenario& scenario, const Padding& padding, const std::string& logger) {
    Words words(scenario, logger);
    words.add(scenario.duration, scenario.continue_on_oom, scenario.seed % (1U << 31U));
    // The application loader's jars are on the class path instead.
    for (const LoaderSpec& loader : scenario.loaders)
        words.add("loader", loader.name == "app" ? 0 : loader.jars, loader.parallel_capable);
    for (const MethodGroupSpec& group : scenario.methods)
        words.add("methods", group.count, group.per_class, group.cached, group.loader);
    if (padding.classes > 0 || padding.heap > 0) words.add("pad", padding.classes, padding.methods_each, padding.heap);
    for (const Activity& activity : scenario.activities) words.add_activity(activity);
    return words.text();
}

bool logs_exceptions(const Scenario& scenario) {
    bool found = false;
    for (const Activity& activity : scenario.activities) {
        for_each_step(activity.steps,
                      [&](const Step& step) { found = found || std::holds_alternative<LogException>(step.action); });
    }
    return found;
}

}  // namespace jvmsim
