#include "study/verify/replayable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/flags/jdk_profile.hpp"

namespace jvmsim {
namespace {

template <class Steps, class Visit>
void for_each_step(Steps& steps, const Visit& visit) {
    for (auto& step : steps) {
        visit(step);
        if (auto* invoke = std::get_if<Invoke>(&step.action)) for_each_step(invoke->steps, visit);
    }
}

template <class Kind, class Test>
bool any_step(const Scenario& scenario, const Test& test) {
    bool found = false;
    for (const Activity& activity : scenario.activities) {
        for_each_step(activity.steps, [&](const Step& step) {
            const auto* const action = std::get_if<Kind>(&step.action);
            found = found || (action != nullptr && test(*action, activity));
        });
    }
    return found;
}

class Adapter {
public:
    Adapter(Scenario& scenario, int log4j) : scenario_(scenario), log4j_(log4j) {}

    std::vector<std::string> adapt_all() {
        for (ClassShape& shape : scenario_.classes) adapt(shape);
        for (LoaderSpec& loader : scenario_.loaders) adapt(loader);
        for (MethodGroupSpec& group : scenario_.methods) {
            if (group.kind != MethodGroupSpec::Kind::method)
                replace(group.per_class, Count{1}, "each constructor gets a class of its own");
        }
        for (Activity& activity : scenario_.activities) {
            replace(activity.stack, std::optional<Bytes>(), "deep stacks are not replayed");
            for_each_step(activity.steps, [&](Step& step) {
                if (auto* const define = std::get_if<Define>(&step.action)) adapt(*define);
                if (auto* const log = std::get_if<LogException>(&step.action))
                    replace(log->log4j, log4j_, fmt::format("it is predicted for the log4j at hand, 2.{}", log4j_));
                if (auto* const find = std::get_if<FindClass>(&step.action); find != nullptr && find->found_in) {
                    replace(find->names, std::min<Count>(find->names, 10'000),
                            "only 10,000 classes are there to be found");
                }
                if (!std::holds_alternative<Compile>(step.action)) return;
                step.action = Wait{};
                note("\"compile\" steps cannot be replayed, and are left out");
            });
        }
        replace(scenario_.baseline.native, Bytes{0}, "the baseline's native memory is not replayed");
        replace(scenario_.jvm.container_limit, unlimited,
                "no container is made; hold the process's peak memory against its limit");
        return std::move(notes_);
    }

private:
    void note(const std::string& text) {
        if (std::ranges::count(notes_, text) == 0) notes_.push_back(text);
    }

    template <class Value>
    void replace(Value& value, const Value& possible, const std::string& text) {
        if (std::exchange(value, possible) != possible) note(text);
    }

    void adapt(ClassShape& shape) {
        if (!shape.size) return;
        constexpr Bytes empty_class = 830;
        constexpr Bytes with_one_method = 232;
        shape = {shape.name,  std::clamp<Count>((*shape.size - empty_class) / with_one_method, 0, 60'000), 64, 0, 0,
                 std::nullopt};
        note(fmt::format("class \"{}\" is given by size, so a class of {} methods stands in for it", shape.name,
                         shape.methods));
    }

    void adapt(LoaderSpec& loader) {
        for (Duration* const time : {&loader.close_jars_every, &loader.close_jars_after})
            replace(*time, never, "jars that close are not replayed; they stay open");
        if (&loader != scenario_.loaders.data()) return;
        replace(loader.parallel_capable, true, "a real application loader is always parallel capable");
        replace(loader.not_found_cache, Count{0}, "a real application loader has no not-found cache");
    }

    void adapt(Define& define) {
        if (define.into == Define::Into::lambda) {
            if (!profile_for(scenario_.jvm.jdk).has_lambdas) {
                replace(define.into, Define::Into::anonymous, "this JDK has no lambdas; anonymous classes stand in");
            } else {
                define.shape = scenario_.classes.size();
                scenario_.classes.push_back({"lambda", 2, 5, 0, 0, std::nullopt});
                note("lambdas are real ones, of the JDK's own shape");
            }
        }
        if (define.distinct == unlimited || define.into == Define::Into::named_loader) return;
        if (!define.keep.nothing() && (define.keep.passes != unlimited || define.keep.time != never)) {
            note("a cache of classes that expires cannot be replayed; it keeps them all");
        }
        define.keep = {.passes = unlimited};
    }

    Scenario& scenario_;
    int log4j_;
    std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> make_replayable(Scenario& scenario, int log4j) { return Adapter(scenario, log4j).adapt_all(); }

bool logs_exceptions(const Scenario& scenario) {
    return any_step<LogException>(scenario, [](const LogException&, const Activity&) { return true; });
}

bool searches_unseen(const Scenario& scenario) {
    const auto unseen = [&](std::size_t loader) { return loader == 0 || scenario.loaders.front().declared; };
    return any_step<LogException>(
               scenario,
               [&](const LogException&, const Activity& activity) { return unseen(activity.context_loader); }) ||
           any_step<FindClass>(scenario, [&](const FindClass& find, const Activity&) { return unseen(find.loader); });
}

}  // namespace jvmsim
