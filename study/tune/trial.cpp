#include "study/tune/trial.hpp"

#include <fmt/format.h>

#include <cmath>

#include "models/flags/launch.hpp"
#include "models/meter.hpp"
#include "models/simulate.hpp"
#include "models/workload/watchdog.hpp"
#include "study/quantities.hpp"
#include "study/run.hpp"
#include "study/sweep/sweep.hpp"

namespace jvmsim {
namespace {

constexpr Span whole_run{0ns, never};
/// A run is a collection storm, and not worth finishing, once so many pauses have taken such a share of its time.
constexpr Count storm_pauses = 2000;
constexpr double storm_overhead = 0.3;

/// A run of so many events has some thousands of collections, which is enough to be typical.
constexpr Count typical_work = 15'000;

struct Abandoned {};

/// Notes what a Trial tells beside the metrics, and ends a run that is hopeless.
class Referee final : public Observer {
public:
    Referee(Trial& trial, Count most_work, double most_overhead)
        : trial_(trial), most_work_(most_work), most_overhead_(most_overhead) {}

    void on(Span when, const Event& event) override {
        trial_.reached = std::max(trial_.reached, when.from);
        // Where iterations run singly, each costs a small part of what a collection does.
        const bool is_small =
            std::holds_alternative<IterationFinished>(event) || std::holds_alternative<CpuUsed>(event);
        if (is_small && ++small_events_ % 8 != 0) return;
        if (++trial_.work > most_work_) throw Abandoned{};
        if (const auto* pause = std::get_if<Pause>(&event)) {
            if (!trial_.causes.contains(pause->cause)) trial_.causes.emplace(pause->cause);
            paused_ += when.length();
            if (++pauses_ > storm_pauses && ratio(paused_, when.to) > most_overhead_) throw Abandoned{};
        } else if (const auto* error = std::get_if<OutOfMemory>(&event); error != nullptr && trial_.holder.empty()) {
            trial_.holder = error->holder;
        }
    }

private:
    Trial& trial_;
    Count most_work_;
    double most_overhead_;
    Count small_events_ = 0;
    Count pauses_ = 0;
    Duration paused_{};
};

bool is_total(const MetricSpec& metric) {
    if (metric.unit == MetricSpec::Unit::count) return !metric.name.ends_with("_peak");
    if (metric.unit == MetricSpec::Unit::seconds)
        return !metric.name.starts_with("latency") && metric.name != "pause_max_s";
    return metric.name == "heap_allocated";
}

void extrapolate(Metrics& metrics, const Metrics& sample, double times) {
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        if (metrics.values[row] && is_total(metric_table[row]))
            *metrics.values[row] += sample.values[row].value_or(0) * times;
    }
}

}  // namespace

double Trial::memory() const {
    return metrics["heap_peak_committed"].value_or(0) + metrics["metaspace_peak_committed"].value_or(0);
}

Examiner::Examiner(Goal goal, const Scenario& before) : goal_(std::move(goal)) {
    for (const Reading& reading : goal_.readings) windows_before_[reading.window];
    before_ = run(before, unlimited, 2, windows_before_);
    judge(before_, windows_before_);
}

void Examiner::extend_goal(const std::string& text) {
    goal_.add(text);
    judge(before_, windows_before_);
}

Trial Examiner::run(const Scenario& scenario, Count most_work, double most_overhead, Windows& windows,
                    std::vector<Observer*> observers) {
    Trial trial;
    if (const std::optional<std::string> refusal = launch(scenario.jvm).refusal) {
        trial.fault = "the JVM would not start: " + *refusal;
        windows[whole_run];
        return trial;
    }
    Referee referee(trial, most_work, most_overhead);
    observers.push_back(&referee);
    std::map<Span, Meter> meters;
    for (const auto& window : windows) {
        if (window.first != whole_run)
            observers.push_back(&meters.try_emplace(window.first, window.first).first->second);
    }
    try {
        windows[whole_run] = trial.metrics = simulate(scenario, observers);
    } catch (const Abandoned&) {
        trial.standing = Trial::Standing::abandoned;
        trial.fault = "it does little but collect";
        return trial;
    } catch (const TooLong&) {
        // One hopeless setting must not end the search, but the scenario as it stands has to run.
        if (most_work == unlimited) throw;
        trial.standing = Trial::Standing::abandoned;
        trial.fault = "it takes too long to compute";
        return trial;
    }
    for (const auto& [window, meter] : meters) windows[window] = meter.metrics();
    trial.standing = survived(trial.metrics) ? Trial::Standing::meets : Trial::Standing::died;
    if (trial.standing == Trial::Standing::died) {
        trial.fault = trial.metrics.outcome == Outcome::completed
                          ? "iterations fail with OutOfMemoryError"
                          : fmt::format("{} after {}", name_of(trial.metrics.outcome), format_time(trial.reached));
    }
    return trial;
}

std::string Examiner::fault_of(const Trial& trial, std::string_view left_out) const {
    if (trial.standing >= Trial::Standing::died) return trial.fault;
    if (goal_.measure && !trial.value) return fmt::format("{} has no value", goal_.measure_text);
    for (std::size_t index = 0; index < trial.limits.size(); ++index) {
        const std::string& limit = goal_.limits[index].text();
        if (!trial.limits[index].holds && limit != left_out)
            return fmt::format("{} fails [{}]", limit, trial.limits[index].detail);
    }
    return "";
}

void Examiner::judge(Trial& trial, const Windows& windows) const {
    if (trial.standing > Trial::Standing::died) return;
    const MetricSource source = [&](const Reading& reading) -> const Metrics& {
        return (reading.variant == Goal::after ? windows : windows_before_).at(reading.window);
    };
    if (goal_.measure) trial.value = goal_.measure->value(source);
    if (trial.standing == Trial::Standing::died) return;
    trial.limits.clear();
    for (const Expectation& limit : goal_.limits) trial.limits.push_back(limit.evaluate(source));
    trial.fault = fault_of(trial);
    trial.standing = trial.fault.empty() ? Trial::Standing::meets : Trial::Standing::breaks_limit;
}

Trial Examiner::examine_for(Scenario scenario, Duration length, Count most_work) const {
    const Duration duration = scenario.duration;
    const Span second_half{length / 2, length};
    Windows windows;
    for (const Reading& reading : goal_.readings) windows[reading.window];
    if (length < duration) windows[second_half];
    scenario.duration = std::min(length, duration);
    // The first error settles it, and its time says how near the setting came.
    scenario.continue_on_oom = false;
    const double usual_overhead = before_.standing < Trial::Standing::died ? *before_.metrics["gc_overhead"] : 0;
    Trial trial = run(scenario, most_work, std::max(storm_overhead, 1.5 * usual_overhead), windows);
    if (length < duration && trial.meets()) {
        const Metrics pace = windows[second_half];
        for (auto& [window, metrics] : windows) {
            if (window.to > length) extrapolate(metrics, pace, ratio(duration - length, second_half.length()));
        }
        trial.metrics = windows[whole_run];
    }
    trial.length = scenario.duration;
    judge(trial, windows);
    return trial;
}

Trial Examiner::examine(const Scenario& scenario, Duration length, Count most_work) const {
    Trial first = examine_for(scenario, length, most_work);
    const Count times = typical_work / std::max<Count>(first.work, 1);
    if (length >= scenario.duration || first.standing >= Trial::Standing::died || times < 2) return first;
    const bool is_most = real(times) > ratio(scenario.duration, length) / 2;
    Trial longer = examine_for(scenario, is_most ? scenario.duration : length * times, most_work);
    longer.work += first.work;
    return longer;
}

Trial Examiner::outlook(Scenario scenario, Count most_work) {
    scenario.continue_on_oom = false;
    Diagnosis diagnosis;
    Windows windows;
    Trial trial = run(scenario, most_work, storm_overhead, windows, {&diagnosis});
    if (trial.standing != Trial::Standing::abandoned) return trial;
    const Launch jvm = launch(scenario.jvm);
    diagnosis.on({trial.reached, trial.reached}, RunEnded{});
    Duration left = never;
    for (const Diagnosis::Finding& finding :
         diagnosis.findings(jvm.flags.integer("MaxHeapSize"), metadata_limit(jvm).value_or(scenario.jvm.memory))) {
        left = std::min(left, finding.time_to_failure.value_or(never));
    }
    if (left >= scenario.duration - trial.reached) return trial;
    trial.standing = Trial::Standing::died;
    trial.reached += left;
    trial.fault = fmt::format("an OutOfMemoryError after about {}, by its trend", format_time(trial.reached));
    return trial;
}

Scenario under_load(Scenario scenario, double factor) {
    const auto more = [&](Count amount) { return whole(real(amount) * factor + 0.5); };
    for (Activity& activity : scenario.activities) {
        if (activity.rate) {
            std::vector<RateCurve::Step> steps = activity.rate->steps();
            for (RateCurve::Step& step : steps) step.per_second *= factor;
            activity.rate.emplace(std::move(steps), activity.rate->period());
        }
        if (activity.count < unlimited) activity.count = more(activity.count);
        if (!activity.rate && activity.count == unlimited) activity.threads = static_cast<int>(more(activity.threads));
    }
    return scenario;
}

}  // namespace jvmsim
