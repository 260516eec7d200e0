// Refits every cost to measurements/, and writes models/cost_profile.inc.
// Usage, from the project's root: fit_costs [STEPS]

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>

#include "apps/native/parallel.hpp"
#include "apps/native/this_machine.hpp"
#include "study/verify/cost_fit.hpp"

namespace jvmsim {
namespace {

/// Set by judgement, from an object's layout or from a public report: the measurements say nothing about them.
constexpr auto not_fitted = std::to_array<Cost>({"gc_serial_share", "safepoint_per_thread", "young_per_thread",
                                                 "baseline_object_size", "code_per_class", "jar_open", "class_lookup",
                                                 "lock_map_entry", "class_name_heap", "young_per_lookup"});

enum class Group : std::uint8_t { sizes, process, times };

std::vector<std::size_t> rows_of(Group wanted) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < cost_table.size(); ++row) {
        const CostEntry& cost = cost_table[row];
        const Group group = cost.name.starts_with("process_")     ? Group::process
                            : cost.unit == CostEntry::Unit::bytes ? Group::sizes
                                                                  : Group::times;
        if (group == wanted && std::ranges::count(not_fitted, row, &Cost::row) == 0) rows.push_back(row);
    }
    return rows;
}

CostProfile guesses() {
    CostProfile profile{};
    for (std::size_t row = 0; row < cost_table.size(); ++row) profile[row].fill(cost_table[row].guess);
    return profile;
}

/// In the harness that measured these, a finished activity let go of what it was to keep for ever. Their full
/// collections traced far less than their scenarios say.
std::vector<MeasuredCase> without_nearcap(std::vector<MeasuredCase> cases) {
    std::erase_if(cases, [](const MeasuredCase& each) { return each.name.starts_with("nearcap"); });
    return cases;
}

void refit(int steps) {
    const ForEach for_each = on_threads(available_cpus());
    CostProfile profile = built_in_profile();
    for (const Cost cost : not_fitted) profile[cost.row] = guesses()[cost.row];

    const std::vector<MeasuredCase> probes = read_cases("measurements/probes.jsonl");
    const CostFit sizes{.sittings = {{probes}},
                        .targets = {{"metaspace_peak_used", 0.003, 0},
                                    {"class_space_peak_used", 0.003, 0},
                                    {"metaspace_peak_committed", 0.03, 0},
                                    {"heap_after_full_gc", 0.02, 0},
                                    {"heap_allocated", 0.03, 0}},
                        .free_costs = rows_of(Group::sizes),
                        .doubt = 2,
                        .release_doubt = 2,
                        .centre = guesses(),
                        .probe = 0.04,
                        .steps = 10};
    profile = sizes.solve(profile, for_each);

    const std::vector<MeasuredCase> processes = read_cases("measurements/process.jsonl");
    const CostFit process{.sittings = {{processes}},
                          .targets = {{"process_peak", 0.02, 0}},
                          .free_costs = rows_of(Group::process),
                          .centre = guesses(),
                          .probe = 0.1};
    profile = process.solve(profile, for_each);

    const std::vector<MeasuredCase> reference = without_nearcap(read_cases("measurements/reference.jsonl"));
    const std::vector<MeasuredCase> training = without_nearcap(read_cases("measurements/training.jsonl"));
    CostFit times{.sittings = {{reference}, {training, true}},
                  .targets = {count_tolerances.begin(), count_tolerances.end()},
                  .free_costs = rows_of(Group::times),
                  .release_doubt = 0.5,
                  .centre = guesses(),
                  .steps = steps};
    times.targets.insert(times.targets.end(), {{"pause_total_s", 0.15, 0.005}, {"elapsed_s", 0.15, 0.03}});
    profile = times.solve(profile, for_each);

    auto file = fmt::output_file("models/cost_profile.inc");
    file.print("// Written by tools/fit_costs.cpp. Values for JDK 7, 8, 11, 17, 21 and 25.\n");
    for (std::size_t row = 0; row < cost_table.size(); ++row) {
        file.print("{{\"{}\", {{{:.4g}}}}},\n", cost_table[row].name, fmt::join(profile[row], ", "));
    }
}

}  // namespace
}  // namespace jvmsim

int main(int count, char** values) {
    try {
        jvmsim::refit(count > 1 ? std::stoi(values[1]) : 6);
    } catch (const std::exception& error) {
        (void)std::fputs(error.what(), stderr);
        return 1;
    }
}
