#include "study/compare.hpp"

#include <algorithm>

namespace jvmsim {
namespace {

constexpr int usual_runs = 5;
/// A run with fewer collections than this is repeated unasked. With more, their noise has averaged out.
constexpr double few_collections = 1000;
constexpr double precision = 0.05;

double collections(const Run& run) {
    const Metrics& metrics = run.metrics;
    return metrics["young_gcs"].value_or(0) + metrics["full_gcs"].value_or(0) +
           metrics["concurrent_cycles"].value_or(0);
}

}  // namespace

std::vector<Run> compare(const ScenarioFile& file, const Changes& changes, std::optional<int> runs,
                         const Audience& audience) {
    std::vector<Run> all;
    const bool of_all_variants = changes.flags.empty() && changes.variant == Changes::base;
    const std::size_t count = of_all_variants ? file.variants().size() : 2;
    const auto add = [&](const std::string& name, const Changes& which) {
        Run& run = all.emplace_back(
            run_scenario(file, which, runs.value_or(1), audience ? audience(count) : std::vector<Observer*>{}));
        run.name = name;
        if (!runs && !which.exact && collections(run) < few_collections)
            run.spread = spread_of(run.scenario, run.metrics, usual_runs);
    };
    Changes other = changes;
    if (!changes.flags.empty()) {
        other.flags.clear();
        add("before", other);
        add("after", changes);
        return all;
    }
    (void)file.context(changes);
    for (const std::string& variant : file.variants()) {
        other.variant = variant;
        if (changes.variant == Changes::base || variant == Changes::base || variant == changes.variant)
            add(variant, other);
    }
    return all;
}

bool differs(const Run& a, const Run& b, std::size_t metric) {
    const auto bounds = [&](const Run& run) {
        return std::pair((run.spread ? run.spread->least : run.metrics).values[metric],
                         (run.spread ? run.spread->most : run.metrics).values[metric]);
    };
    const auto [a_least, a_most] = bounds(a);
    const auto [b_least, b_most] = bounds(b);
    if (!a_least || !b_least || !a_most || !b_most) return a_least.has_value() != b_least.has_value();
    return *a_least > *b_most * (1 + precision) || *b_least > *a_most * (1 + precision);
}

}  // namespace jvmsim
