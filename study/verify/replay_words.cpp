#include "study/verify/replay_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace jvmsim {
namespace {

class Words {
public:
    Words(const Scenario& scenario, const std::string& logger) : scenario_(scenario), logger_(logger) {}

    template <class... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

    void add_activity(const Activity& activity) {
        add("activity", activity.threads, activity.first_threads.value_or(activity.threads), activity.count,
            activity.start, activity.timeout);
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
    void add_one(const Keep& keep) { add(keep.passes, keep.time, static_cast<int>(keep.distribution), keep.sigma); }
    void add_one(std::optional<std::size_t> index) { add_one(index ? static_cast<Count>(*index) : -1); }
    void add_one(const auto& value) { text_ += fmt::format(" {}", value); }

    void add_steps(const std::vector<Step>& steps) {
        add(steps.size());
        for (const Step& step : steps) {
            add(step.every, step.chance);
            std::visit([&](const auto& action) { add_step(action); }, step.action);
        }
    }

    void add_step(const Allocate& allocate) {
        const Bytes size = std::max<Bytes>(allocate.size, 16);
        add("allocate", size, std::min(size, allocate.object_size), allocate.keep, allocate.pin);
    }
    void add_step(const Define& define) {
        const ClassShape shape = define.shape ? scenario_.classes[*define.shape] : ClassShape{};
        add("define", shape.methods, shape.code, shape.fields, shape.constants, define.shape ? define.count : 0);
        add(static_cast<int>(define.into), define.loader, define.keep, define.pin, define.distinct, define.heap,
            define.lookups);
    }
    void add_step(const Invoke& invoke) {
        add("invoke", invoke.group, invoke.count);
        add_steps(invoke.steps);
    }
    void add_step(const LogException& log) {
        static constexpr std::array patterns{"plain", "extended", "unspecified"};
        add("log_exception", logger_,
            fmt::format("{}{}", patterns[static_cast<std::size_t>(log.pattern)], log.async_appender ? "-async" : ""));
    }
    void add_step(const FindClass& find) { add("find_class", find.loader, find.names, find.found_in, find.cache); }
    void add_step(const Release& release) { add("release", release.pin); }
    void add_step(const Compile& /*compile*/) { throw std::logic_error("make_replayable removes this step"); }
    void add_step(const Wait& wait) { add("wait", wait.time, wait.on_cpu, wait.exponential); }
    void add_step(const SystemGc& /*gc*/) { add("system_gc"); }

    const Scenario& scenario_;
    const std::string& logger_;
    std::string text_;
};

}  // namespace

std::string replay_words(const Scenario& scenario, const Padding& padding, const std::string& logger) {
    Words words(scenario, logger);
    words.add(scenario.duration, scenario.continue_on_oom, scenario.seed % (1U << 31U));
    // The application loader's jars are on the class path instead.
    for (const LoaderSpec& loader : scenario.loaders)
        words.add("loader", loader.name == "app" ? 0 : loader.jars, loader.parallel_capable, loader.parent,
                  loader.child_first, loader.not_found_cache);
    for (const PinSpec& pin : scenario.pins) words.add("pin", pin.soft);
    for (const MethodGroupSpec& group : scenario.methods)
        words.add("methods", static_cast<int>(group.kind), group.count, group.per_class, group.cached, group.loader);
    if (padding.classes > 0 || padding.heap > 0) words.add("pad", padding.classes, padding.methods_each, padding.heap);
    for (const Activity& activity : scenario.activities) words.add_activity(activity);
    return words.text();
}

}  // namespace jvmsim
