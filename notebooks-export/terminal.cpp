#include "notebooks-export/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notebooks-export/table.hpp"
#include "study/compare.hpp"
#include "study/final_flags.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// Figures that are in the JSON, and seldom what a person is looking for.
constexpr std::array<Metric, 11> details{
    "threads_peak",   "heap_allocated",      "heap_after_full_gc", "class_space_peak_used", "cpu_s",
    "heap_peak_used", "heap_peak_committed", "classes_peak",       "reflective_calls",      "metaspace_peak_reserved",
    "pause_total_s"};
constexpr std::array<Metric, 3> about_metaspace{"high_water_mark", "metaspace_peak_used", "metaspace_peak_committed"};

template <class Metrics>
bool among(const Metrics& metrics, std::size_t row) {
    return std::ranges::any_of(metrics, [&](Metric metric) { return metric.row == row; });
}

bool matters(const Run& run, std::size_t row) {
    if (among(details, row) || run.metrics.values[row].value_or(0) == 0) return false;
    const bool metaspace_grew = run.metrics["classes_loaded"] > 100 || run.metrics["metadata_gcs"] > 0;
    return metaspace_grew || !among(about_metaspace, row);
}

std::string figure(const Run& run, std::size_t row) {
    return format_metric(run.metrics.values[row], metric_table[row].unit);
}

std::string range(const Spread& spread, std::size_t row) {
    return format_range(spread.least.values[row], spread.most.values[row], metric_table[row].unit);
}

std::string story_of(const Run& run) {
    if (run.scenario.jvm.cannot_tell) return fmt::format("  {}\n", wrap(run.scenario.jvm.caveats.front(), 2));
    const std::string text = text_of_story(run.story);
    return text.empty() ? "  No collection ran, no class was loaded and no thread waited for a loader.\n" : text;
}

std::string heading(const Run& run) {
    return (run.scenario.title.empty() ? "" : run.scenario.title + "\n") + describe_jvm(run.scenario.jvm, run.jvm) +
           "\n";
}

std::string change(const Run& base, const Run& run, std::size_t row) {
    const double from = base.metrics.values[row].value_or(0);
    const double to = run.metrics.values[row].value_or(0);
    if (&run == &base || figure(run, row) == figure(base, row)) return "";
    if (!differs(base, run, row)) return "~";
    if (from == 0 || to == 0) return "";
    const double factor = std::max(from, to) / std::min(from, to);
    if (factor < 2) return fmt::format("{:+.0f}%", (to / from - 1) * 100);
    return fmt::format("{}{}", to > from ? "x" : "/",
                       factor < 10 ? fmt::format("{:.1f}", factor) : format_count(whole(factor + 0.5)));
}

}  // namespace

std::string outcome_of(const Run& run) {
    if (run.jvm.refusal) return fmt::format("the JVM would not start: {}", *run.jvm.refusal);
    if (run.scenario.jvm.cannot_tell) return "cannot tell";
    std::string text =
        fmt::format("{} after {}", error_message(run.metrics.outcome), figure(run, Metric("elapsed_s").row));
    if (run.metrics["failed_iterations"] > 0 && run.metrics.outcome == Outcome::completed)
        text += ", with OutOfMemoryErrors";
    for (const Outcome outcome : run.spread ? run.spread->outcomes : std::vector<Outcome>{}) {
        if (outcome != run.metrics.outcome) text += fmt::format("; in some runs, {}", error_message(outcome));
    }
    return text;
}

std::string flags_of(const Run& run, const Run& base) {
    std::vector<std::string> words;
    if (run.scenario.jvm.jdk != base.scenario.jvm.jdk) words.push_back("JDK " + to_string(run.scenario.jvm.jdk));
    for (std::size_t level = 1; level < run.scenario.jvm.flags.size(); ++level) {
        const std::vector<std::string>& flags = run.scenario.jvm.flags[level];
        if (level >= base.scenario.jvm.flags.size() || flags != base.scenario.jvm.flags[level])
            words.insert(words.end(), flags.begin(), flags.end());
    }
    return fmt::format("{}", fmt::join(words, " "));
}

std::string text_of_story(const std::vector<Story::Line>& story, bool timed) {
    std::string text;
    for (const Story::Line& line : story)
        text += fmt::format("  {:>9}  {}\n", timed ? format_time(line.time) : "", wrap(line.text, 13));
    return text;
}

std::string text_of_findings(const std::vector<Diagnosis::Finding>& findings) {
    std::string text = findings.empty() ? "" : "\nDiagnosis\n";
    for (const Diagnosis::Finding& finding : findings)
        text += fmt::format("  - {}\n    {}\n", wrap(finding.text, 4), wrap(finding.advice, 4));
    return text;
}

std::string describe_jvm(const JvmSpec& spec, const Launch& jvm) {
    const std::string machine = format_count(spec.cpus, "CPU", "CPUs");
    if (jvm.refusal) return fmt::format("JDK {}, {}", to_string(spec.jdk), machine);
    return fmt::format("JDK {}, {}, {} heap, {}", to_string(spec.jdk), names_of(jvm.collector).title,
                       format_size(jvm.flags.integer("MaxHeapSize")), machine);
}

std::vector<Row> rows_of_run(const Run& run) {
    std::vector<Row> rows;
    if (run.spread) rows.push_back({"", "typical", fmt::format("over {} runs", run.spread->runs)});
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        if (row == Metric("elapsed_s").row || !matters(run, row)) continue;
        rows.push_back(
            {std::string(metric_table[row].label), figure(run, row), run.spread ? range(*run.spread, row) : ""});
    }
    return rows;
}

std::string text_of_run(const Run& run) {
    return fmt::format("{}\nOutcome: {}\n\n{}\nWhat happened\n{}", heading(run), outcome_of(run),
                       format_table(rows_of_run(run)), story_of(run) + text_of_findings(run.findings));
}

std::vector<Row> rows_of_comparison(std::span<const Run> runs) {
    const Run& base = runs.front();
    std::vector<Row> rows{{""}, {"outcome"}};
    for (const Run& run : runs) {
        rows[0].insert(rows[0].end(), {run.name, ""});
        rows[1].insert(rows[1].end(),
                       {std::string(run.scenario.jvm.cannot_tell ? "cannot tell" : name_of(run.metrics.outcome)), ""});
    }
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        if (std::ranges::none_of(runs, [&](const Run& run) { return matters(run, row); })) continue;
        Row& cells = rows.emplace_back(Row{std::string(metric_table[row].label)});
        for (const Run& run : runs) cells.insert(cells.end(), {figure(run, row), change(base, run, row)});
    }
    return rows;
}

std::string note_on_noise(const std::vector<Row>& rows) {
    if (std::ranges::none_of(rows, [](const Row& cells) { return std::ranges::count(cells, "~") > 0; })) return "";
    return "~ is no real difference: within 5%, or within the spread of repeated runs.";
}

std::string text_of_comparison(const std::vector<Run>& runs) {
    const Run& base = runs.front();
    const std::vector<Row> rows = rows_of_comparison(runs);
    std::string text = fmt::format("{}\n{}", heading(base), format_table(rows));
    if (const std::string note = note_on_noise(rows); !note.empty()) text += fmt::format("  {}\n", note);
    for (const Run& run : runs) {
        const std::string flags = flags_of(run, base);
        text += fmt::format("\n{}{}: {}\n{}", run.name, flags.empty() ? "" : " (" + flags + ")", outcome_of(run),
                            run.jvm.refusal ? "" : story_of(run));
    }
    return text;
}

std::string text_of_launch(const JvmSpec& spec, const Launch& jvm) {
    static constexpr std::array<std::string_view, 4> titles{"Modelled", "Valid, but not modelled", "Ignored", "Fatal"};
    std::string text = fmt::format("{}, {} of memory\n", describe_jvm(spec, jvm), format_size(spec.memory));
    if (jvm.refusal) text += fmt::format("The JVM would not start: {}\n", *jvm.refusal);
    std::vector<Row> sizes;
    for (const FinalFlag& flag : final_flags(jvm)) {
        if (!flag.is_headline) continue;
        const bool is_size = flag.name.ends_with("Size");
        sizes.push_back({std::string(flag.name), flag.value >= real(unlimited) / 2 ? "unlimited"
                                                 : is_size                         ? format_size(whole(flag.value))
                                                                                   : format_count(whole(flag.value))});
    }
    if (!sizes.empty()) text += "\n" + format_table(sizes);
    for (std::size_t kind = titles.size(); kind-- > 0;) {
        std::vector<Row> rows;
        for (const FlagVerdict& flag : jvm.verdicts) {
            if (static_cast<std::size_t>(flag.kind) == kind) rows.push_back({flag.text, flag.reason});
        }
        if (!rows.empty()) text += fmt::format("\n{}\n{}", titles[kind], format_table(rows, 2));
    }
    return text;
}

}  // namespace jvmsim
