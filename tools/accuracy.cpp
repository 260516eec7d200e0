// Scores the model against measurements/, from the project's root. Without arguments it rewrites the tables of
// docs/accuracy.md; given names of sets, it only prints their scores and misses.

#include <fmt/format.h>

#include <iostream>
#include <map>

#include "models/flags/launch.hpp"
#include "notebooks-export/verification.hpp"
#include "study/quantities.hpp"
#include "tools/generated_section.hpp"
#include "tools/scorecard.hpp"

namespace jvmsim {
namespace {

using Entry = Scorecard::Entry;

constexpr const char* page = "docs/accuracy.md";
constexpr std::array sets{"reference", "training", "held-out", "mechanisms"};

std::vector<MeasuredCase> read_set(const std::string& name) { return read_cases("measurements/" + name + ".jsonl"); }

std::string score_row(const std::string& label, const std::vector<Entry>& entries) {
    const auto share = [&](auto test) {
        const auto agreeing = std::ranges::count_if(entries, test);
        return fmt::format("{} ({:.0f}%)", agreeing, 100 * ratio(agreeing, std::ssize(entries)));
    };
    return fmt::format("| {} | {} | {} | {} | {} |", label, entries.size(), share(&Entry::outcome),
                       share(&Entry::counts), share(&Entry::times));
}

std::string table_by(const std::string& heading, const std::vector<Entry>& entries,
                     const std::function<std::string(const MeasuredCase&)>& group_of) {
    std::map<std::string, std::vector<Entry>> groups;
    for (const Entry& entry : entries) groups[group_of(*entry.measured)].push_back(entry);
    std::string text = fmt::format("| {} | Cases | Outcome | Counts | Times |\n|---|--:|--:|--:|--:|\n", heading);
    for (const auto& [name, group] : groups) text += score_row(name.substr(name.find_first_not_of(' ')), group) + "\n";
    return text;
}

std::string describe(const Agreement& agreement) {
    const MetricSpec& metric = metric_table[agreement.metric];
    return fmt::format("`{}` {}, real {}", metric.name, format_metric(agreement.predicted, metric.unit),
                       measured_range(agreement));
}

std::string miss_rows(const std::vector<Entry>& entries) {
    std::string text;
    for (const Entry& entry : entries) {
        std::vector<std::string> misses;
        if (!entry.outcome)
            misses.push_back(fmt::format("{}, real {}", name_of(entry.predicted.outcome),
                                         name_of(entry.measured->runs.front().outcome)));
        for (const auto* kind : {&entry.count_misses, &entry.time_misses})
            std::ranges::transform(*kind, std::back_inserter(misses), describe);
        if (!misses.empty()) text += fmt::format("| {} | {} |\n", entry.measured->name, fmt::join(misses, "; "));
    }
    return text;
}

/// The figures that only `verify` measures, each over the cases in which it is more than noise.
std::string latency_table(const std::vector<Entry>& entries) {
    std::string text = "| Figure | Cases | Agree |\n|---|--:|--:|\n";
    for (const Tolerance& tolerance : latency_tolerances) {
        Count cases = 0;
        Count agreeing = 0;
        for (const Entry& entry : entries) {
            const std::string_view name = metric_table[tolerance.metric.row].name;
            if (name.starts_with("latency") && !entry.measured->scenario.activities.front().poisson) continue;
            if (name == "threads_peak" && !entry.measured->scenario.activities.front().first_threads) continue;
            for (const Agreement& each : agreements(entry.predicted, entry.measured->runs, {&tolerance, 1})) {
                if (std::max(each.most, each.predicted.value_or(0)) <= tolerance.absolute) continue;
                ++cases;
                agreeing += each.agrees ? 1 : 0;
            }
        }
        text += fmt::format("| `{}` | {} | {} |\n", metric_table[tolerance.metric.row].name, cases, agreeing);
    }
    return text;
}

void write_page() {
    std::vector<std::vector<MeasuredCase>> cases;
    std::vector<Entry> all;
    std::string summary = "| Set | Cases | Outcome | Counts | Times | Speed factor |\n|---|--:|--:|--:|--:|--:|\n";
    for (const char* set : sets) {
        const Scorecard card(cases.emplace_back(read_set(set)));
        summary += fmt::format("{} {:.2f} |\n", score_row(set, card.entries), card.speed);
        all.insert(all.end(), card.entries.begin(), card.entries.end());
    }
    write_section(page, "sets", summary);
    write_section(page, "latency", latency_table(all));
    write_section(
        page, "groups",
        fmt::format(
            "{}\n{}\n{}",
            table_by("Mechanism", all,
                     [](const MeasuredCase& each) { return each.name.substr(0, each.name.find('-')); }),
            table_by("JDK", all,
                     [](const MeasuredCase& each) { return fmt::format("{:2}", each.scenario.jvm.jdk.feature); }),
            table_by("Collector", all, [](const MeasuredCase& each) {
                return std::string(names_of(launch(each.scenario.jvm).collector).title);
            })));
    write_section(page, "misses", "| Case | Predicted, and real |\n|---|---|\n" + miss_rows(all));
}

void print_set(const std::string& set) {
    const std::vector<MeasuredCase> cases = read_set(set);
    const Scorecard card(cases);
    fmt::print("{}{}{} times x{:.2f}\n", miss_rows(card.entries), latency_table(card.entries),
               score_row(set, card.entries), card.speed);
}

}  // namespace
}  // namespace jvmsim

int main(int count, char** values) {
    try {
        if (count == 1) jvmsim::write_page();
        std::for_each(values + 1, values + count, jvmsim::print_set);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
