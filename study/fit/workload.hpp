#pragma once

#include "study/fit/class_fit.hpp"
#include "study/fit/draft.hpp"
#include "study/fit/heap_fit.hpp"

namespace jvmsim::fit {

/// What calibration may change about the first estimates. Each number is a factor.
struct Knobs {
    double allocation = 1;
    double survivors = 1;
    double promoted = 1;
    double live = 1;
    double humongous = 1;
    double class_size = 1;
    double passing_classes = 1;
    double lasting_classes = 1;
    double compiled_code = 1;
    /// Of the mean size in the log. Zero leaves the young generation's size to the JVM.
    double young_size = 0;
    /// Which of `fit_classes`' answers holds.
    std::size_t class_fit = 0;
    /// Classes that stay loaded have a loader each, which costs more committed memory.
    bool own_loaders = false;

    /// See cost_factors.hpp.
    double young_fixed_cost = 1;
    double young_copy_cost = 1;
    double full_cost = 1;
    double marking_cost = 1;
    double concurrent_cost = 1;
    double logging_garbage = 1;
};

/// Describes the application behind a log as activities.
class Workload {
public:
    /// `start` has the JVM, and whatever other evidence has shown, which accounts for `other_metadata` bytes.
    Workload(const History& history, Draft start, bool knows_flags, double other_metadata);

    [[nodiscard]] Draft draft(const Knobs& knobs) const;

    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const std::vector<ClassFit>& class_fits() const { return classes_; }
    [[nodiscard]] bool has_storm() const { return !start_.loaders.empty(); }
    /// Nothing tells the flags, and the collector has a young generation.
    [[nodiscard]] bool may_size_young() const { return !knows_flags_ && history_.totals.scavenges > 0; }

private:
    void add_heap(const Knobs& knobs, Draft& draft) const;
    void add_classes(const Knobs& knobs, Draft& draft) const;
    void add_occasions(const Knobs& knobs, Draft& draft) const;
    void size_young(double factor, Draft& draft) const;
    [[nodiscard]] double mean_eden() const;

    const History& history_;
    Draft start_;
    bool knows_flags_;
    Launch jvm_;
    Curve allocation_;
    std::vector<ClassFit> classes_;
};

}  // namespace jvmsim::fit
