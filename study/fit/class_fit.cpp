#include "study/fit/class_fit.hpp"

#include <algorithm>
#include <cmath>

namespace jvmsim::fit {
namespace {

/// After a collection that frees nothing, the high-water mark leaves 40% free.
constexpr double mark_growth = 5.0 / 3;
constexpr double used_per_committed = 0.96;

std::vector<ClassSample> samples_of(const History& history) {
    std::vector<ClassSample> samples = history.classes.samples();
    if (!samples.empty()) samples.push_back(history.last_classes);
    const std::optional<gclog::Picture>& last = history.jvm.at_exit;
    if (last && last->metaspace > 0) {
        const double used = real(last->metaspace);
        samples.push_back({history.totals.time, used,
                           history.last_classes.freed + std::max(history.last_classes.used - used, 0.0),
                           real(last->metaspace_committed), real(last->class_space)});
    }
    return samples;
}

/// A log without sizes still shows when start-up passes each step of the high-water mark.
void add_marks_passed(const History& history, double mark, std::vector<ClassSample>& samples) {
    const double most = samples.empty() ? mark * std::pow(mark_growth, 6) : samples.back().used;
    const bool all_at_start_up = history.thresholds.count <= 7;
    std::vector<ClassSample> passed;
    for (const double time : history.first_thresholds) {
        if (mark * used_per_committed > most || (!all_at_start_up && samples.empty())) break;
        passed.push_back({.time = time, .used = mark});
        mark *= mark_growth;
    }
    // Otherwise what is there at exit is taken to be loaded early.
    if (passed.empty() && !samples.empty()) {
        const std::vector<Totals>& earlier = history.earlier.samples();
        passed.push_back({.time = earlier.empty() ? history.totals.time / 2 : earlier.front().time,
                          .used = std::min(most, mark * 0.8)});
    }
    samples.insert(samples.begin(), passed.begin(), passed.end());
}

/// What stays is the lowest that any later collection leaves. Small rises are loaders that one cycle missed.
Curve lasting_of(const History& history, const std::vector<ClassSample>& samples, double baseline) {
    std::vector<ClassSample> floors = history.class_floors.samples();
    for (std::size_t at = floors.size() - 1; at-- > 0;)
        floors[at].used = std::min(floors[at].used, floors[at + 1].used);
    const ClassSample middle = floors[(floors.size() - 1) / 2];
    const double rise = floors.back().used - middle.used;
    const bool leaks = floors.size() > 3 && rise > (floors.back().freed - middle.freed) / 8;
    Curve lasting;
    for (const ClassSample& sample : samples) {
        if (sample.time < floors.front().time)
            lasting.add(sample.time, std::min(sample.used, floors.front().used) - baseline);
    }
    for (const ClassSample& floor : floors)
        lasting.add(floor.time, (leaks ? floor.used : std::min(floor.used, middle.used)) - baseline);
    const double rate = leaks && floors.back().time > middle.time ? rise / (floors.back().time - middle.time) : 0;
    lasting.add(history.totals.time, lasting.total() + rate * (history.totals.time - floors.back().time));
    return lasting;
}

/// Each class has a structure of much the same size in class space, so that space's share tells how large they are.
double size_of_passing_class(const History& history, const std::vector<ClassSample>& samples) {
    constexpr double klass = 600;
    constexpr double usual = 3000;
    const ClassSample floor = history.class_floors.samples().back();
    const ClassSample peak =
        std::ranges::max(samples, {}, [](const ClassSample& each) { return each.class_space > 0 ? each.used : 0; });
    const double in_class_space = peak.class_space - (floor.class_space > 0 ? floor.class_space : floor.used / 9);
    if (peak.used < floor.used * 1.1 || in_class_space <= 0) return usual;
    return std::clamp(klass * (peak.used - floor.used) / in_class_space, 1000.0, 5000.0);
}

}  // namespace

ClassFit fit_classes(const History& history, const Launch& jvm) {
    const bool permgen = jvm.jdk->metadata == JdkProfile::Metadata::permgen;
    const double mark = jvm.flags[permgen ? Flag("PermSize") : Flag("MetaspaceSize")];
    const double bare = real(jvm.jdk->bare.metaspace_used);
    std::vector<ClassSample> samples = samples_of(history);
    ClassFit fit{.baseline = {}, .lasting = {}, .passing = {}, .class_size = 3000, .guesses_size = samples.empty()};
    if (history.classes.seen() == 0 && history.jvm.from_start) add_marks_passed(history, mark, samples);

    const std::vector<ClassSample>& floors = history.class_floors.samples();
    double peak = bare;
    if (!samples.empty()) {
        peak = std::ranges::max(samples, {}, &ClassSample::used).used;
        double least = std::ranges::min(samples, {}, &ClassSample::used).used;
        if (!floors.empty()) least = std::min(least, std::ranges::min(floors, {}, &ClassSample::used).used);
        if (!history.jvm.from_start || least < bare) fit.baseline = least;
        const double baseline = fit.baseline.value_or(bare);
        const bool churns = !floors.empty() && samples.back().freed > std::max(peak / 10, real(mib));
        if (churns) {
            fit.lasting = lasting_of(history, samples, baseline);
            fit.class_size = size_of_passing_class(history, samples);
        }
        for (const ClassSample& sample : samples) {
            if (!churns) fit.lasting.add(sample.time, sample.used - baseline);
            if (churns)
                fit.passing.add(sample.time, sample.used + sample.freed - baseline - fit.lasting.at(sample.time));
        }
        const double seen_until = samples.back().time;
        if (churns && seen_until > 0)
            fit.passing.add(history.totals.time, fit.passing.total() * history.totals.time / seen_until);
    }
    fit.guesses_unloading = floors.empty() && !fit.guesses_size;

    const double by_growth =
        history.jvm.from_start ? std::max(std::log(2 * peak / mark) / std::log(mark_growth), 0.0) : 0;
    const double unexplained = history.thresholds.count - std::ceil(by_growth);
    if (fit.passing.total() == 0 && unexplained > 1 && history.metaspace_limit == 0 && floors.size() < 2) {
        fit.guesses_passing = fit.guesses_unloading = true;
        // What is there at exit is then partly garbage.
        fit.lasting = {};
        if (!fit.baseline) fit.lasting.add(history.thresholds.first / 2, peak / 2 - bare);
        fit.passing.add(history.totals.time, history.thresholds.count * std::max(mark, peak) / 3);
    }
    return fit;
}

}  // namespace jvmsim::fit
