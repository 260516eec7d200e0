#include "study/fit/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/fit/calibration.hpp"
#include "study/fit/reflection_fit.hpp"
#include "study/fit/timing.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using namespace fit;
using evidence::Evidence;

/// The last run, which checks the fit, stops after so many.
constexpr double most_collections = 100'000;

std::vector<std::string> describe(const Evidence& evidence) {
    std::map<std::string_view, std::vector<std::string>> files;
    for (const Evidence::File& file : evidence.files) {
        for (const std::string_view kind : file.kinds) files[kind].push_back(file.name);
    }
    std::vector<std::string> lines;
    for (const auto& [kind, names] : files) {
        const std::string amount = kind == "GC log"         ? format_count(evidence.log.lines, "line", "lines")
                                   : kind == "thread dumps" ? format_count(evidence.dumps.dumps)
                                   : kind == "stack traces" ? format_count(whole(evidence.application.traces.count))
                                   : kind == "jstat"        ? format_count(evidence.jstat.rows(), "row", "rows")
                                   : kind == "archive"      ? format_count(evidence.class_path.jars, "jar", "jars")
                                                            : "";
        lines.push_back(fmt::format("{}{}: {}{}", kind, amount.empty() ? "" : " (" + amount + ")", names.front(),
                                    names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
    }
    return lines;
}

/// The later of jcmd's and jstat's figures cannot be told, so jcmd's, which are finer, win.
std::optional<gclog::Picture> metaspace_in(const Evidence& evidence) {
    const evidence::Jcmd& jcmd = evidence.jcmd;
    const evidence::Jstat::Row& row = evidence.jstat.last();
    const Bytes used = jcmd.metaspace_used.value_or(whole(row.metaspace));
    if (used <= 0) return std::nullopt;
    return gclog::Picture{
        .metaspace = used,
        .metaspace_committed = std::max(jcmd.metaspace_committed.value_or(whole(row.metaspace_committed)), used),
        .class_space = std::min(jcmd.class_space_used.value_or(whole(row.class_space)), used)};
}

/// Other evidence fills in what a GC log lacks, or stands in for one.
void add_to_history(const Evidence& evidence, const Changes& given, Historian& historian) {
    History& history = historian.history();
    if (evidence.log.files.empty() && evidence.jstat.rows() > 1) {
        gclog::JvmFacts jvm;
        const std::string flags = fmt::format("{} {}", evidence.jcmd.flags, fmt::join(given.flags, " "));
        for (const CollectorName& collector : collector_names) {
            if (evidence::contains(flags, fmt::format("+{}", collector.flag))) jvm.collector = collector.kind;
        }
        evidence.jstat.tell(historian, jvm);
    }
    if (history.jvm.jdk && evidence.jcmd.jdk && history.jvm.jdk->feature != evidence.jcmd.jdk->feature) {
        throw BadInput(fmt::format("the files are not from one JVM: the GC log is from JDK {}, and another from JDK {}",
                                   history.jvm.jdk->feature, evidence.jcmd.jdk->feature));
    }
    if (!history.jvm.jdk) history.jvm.jdk = evidence.jcmd.jdk;
    if (history.jvm.flags.empty()) history.jvm.flags = evidence.jcmd.flags;
    complete_times(history);
    const std::optional<gclog::Picture> metaspace = metaspace_in(evidence);
    if (metaspace && (!history.jvm.at_exit || history.jvm.at_exit->metaspace <= 0) && history.classes.seen() == 0)
        history.jvm.at_exit = metaspace;
}

void add_baseline(const Evidence& evidence, Draft& draft) {
    draft.unknown.emplace_back("heap");
    const std::optional<gclog::Picture> metaspace = metaspace_in(evidence);
    if (!metaspace) return void(draft.unknown.emplace_back("metaspace"));
    const double used = real(metaspace->metaspace);
    draft.baseline.push_back("\"metaspace_used\": " +
                             size_text(std::max(used - accessor_metadata(evidence), used / 4)));
    if (evidence.jcmd.classes) {
        const Count classes = std::clamp<Count>(*evidence.jcmd.classes - evidence.jcmd.accessors, 0, 100'000'000);
        draft.baseline.push_back(fmt::format("\"classes\": {}", classes));
    }
}

std::vector<Figure> figures_of(const Totals& log, const Totals& run, bool shows_survivors) {
    using enum MetricSpec::Unit;
    const auto mean = [](const Totals& totals, double Totals::* sum, double Totals::* count) {
        return totals.*count > 0 ? std::max(totals.*sum, 0.0) / totals.*count : 0;
    };
    std::vector<Figure> all{
        {"young_gcs", "young collections", count, log.scavenges, run.scavenges},
        {"full_gcs", "full collections", count, log.fulls, run.fulls},
        {"concurrent_cycles", "concurrent cycles", count, log.cycles, run.cycles},
        {"metadata_gcs", "collections for metadata", count, log.for_metadata, run.for_metadata},
        {"pause_total_s", "pauses, total", seconds, log.pause_time(), run.pause_time()},
        {"heap_allocated", "allocated", bytes, log.allocated, run.allocated},
        {"survivors", "survivors, mean", bytes, mean(log, &Totals::survivors, &Totals::measured),
         mean(run, &Totals::survivors, &Totals::measured)},
        {"promoted", "promoted", bytes, shows_survivors ? std::max(log.promoted, 0.0) : 0,
         shows_survivors ? std::max(run.promoted, 0.0) : 0},
    };
    if (log.floors > 0 && run.floors > 0) {
        all.push_back({"heap_after_old_gc", "heap after old collections, mean", bytes,
                       mean(log, &Totals::floor_sum, &Totals::floors), mean(run, &Totals::floor_sum, &Totals::floors)});
    }
    std::erase_if(all, [](const Figure& figure) { return figure.observed == 0 && figure.simulated == 0; });
    return all;
}

/// Fits the collections, and checks the result in one more run.
Draft fit_collections(const History& history, const Workload& workload, Fit& fit) {
    const Calibration calibration = calibrate(workload);
    Draft draft = workload.draft(calibration.knobs);
    const Totals log = first_part(history, most_collections);
    const bool whole_log = log.collections() == history.totals.collections();
    const Trial trial = try_out(draft, whole_log ? draft.duration : log.time, history.shows_survivors);
    fit.runs += calibration.runs + 1;
    const std::vector<Figure> figures = figures_of(log, trial.totals, history.shows_survivors);
    fit.figures.insert(fit.figures.begin(), figures.begin(), figures.end());
    if (!whole_log) {
        fit.remarks.push_back(fmt::format("These figures are of the first {} of the log's {}.",
                                          format_time(from_seconds(log.time)),
                                          format_time(from_seconds(draft.duration))));
    }
    if (trial.metrics.outcome != Outcome::completed) {
        fit.remarks.push_back(fmt::format("The scenario ends in {} after {}.", name_of(trial.metrics.outcome),
                                          format_time(from_seconds(trial.totals.time))));
    }
    if (std::abs(calibration.stretch - 1) > 0.05) {
        draft.notes.push_back(fmt::format(
            "The allocation is {:.0f}% of the log's, since only then does the model collect as often as the JVM did.",
            100 * calibration.stretch));
    }
    for (const Figure& figure : figures) {
        if (!whole_log || !row_named(metric_table, figure.name) || figure.unit == MetricSpec::Unit::bytes) continue;
        const double slack = std::max(figure.observed / 5, figure.unit == MetricSpec::Unit::count ? 2 : 0.01);
        draft.expect.push_back(
            fmt::format("{} within {} of {}", figure.name, number_text(slack), number_text(figure.observed)));
    }
    return draft;
}

}  // namespace

Fit fit_scenario(std::vector<Input> inputs, const Changes& given) {
    Historian historian;
    const Evidence evidence = evidence::read_evidence(std::move(inputs), historian);
    add_to_history(evidence, given, historian);
    const History& history = historian.history();
    const bool has_heap = history.totals.allocated > 0 && history.totals.collections() + history.totals.floors > 0;
    const Machine machine = infer_machine(history, given);

    Fit fit;
    fit.evidence = describe(evidence);
    const auto first = std::ranges::find_if(evidence.files, [](const auto& file) { return !file.kinds.empty(); });
    if (first == evidence.files.end()) throw BadInput("the files are empty");
    Draft draft{
        .title = "Fitted to " + (evidence.log.files.empty() ? first->name : evidence.log.files.front()),
        .source = fmt::format("{}", fmt::join(fit.evidence, "; ")),
        .notes = {"Written by `jvmsim fit`. It says what the application does; the collections follow from that."},
        .jvm = machine.spec,
        .duration = has_heap ? history.totals.time : 60,
        .unknown = machine.unknown};
    if (!machine.left_out.empty())
        draft.notes.push_back(fmt::format("Not modelled, and left out: {}", fmt::join(machine.left_out, " ")));
    if (evidence.log.starts > 1 && has_heap)
        draft.notes.emplace_back("The JVM starts several times. This is the start with the most collections.");
    fit.figures = fit_reflection(evidence, draft);
    if (draft.activities.empty() && !has_heap) {
        throw BadInput(
            evidence.log.files.empty()
                ? "there is nothing to fit: no collection, logged exception or reflection shows; add a GC log"
                : fmt::format("{}: there is nothing to fit: no collection shows the heap's size; log for longer, "
                              "with -Xlog:gc* or -XX:+PrintGCDetails",
                              evidence.log.files.front()));
    }
    if (has_heap) {
        if (fit.figures.empty()) draft.unknown.emplace_back("requests");
        if (evidence.log.files.empty() && !evidence.jstat.has_times()) draft.unknown.emplace_back("time");
        draft = fit_collections(
            history, Workload(history, std::move(draft), machine.knows_flags, accessor_metadata(evidence)), fit);
    } else {
        add_baseline(evidence, draft);
    }
    fit.remarks.insert(fit.remarks.end(), draft.notes.begin() + 1, draft.notes.end());
    for (const Unknown& unknown : unknowns()) {
        if (std::ranges::count(draft.unknown, unknown.name) > 0) fit.unknown.push_back(&unknown);
    }
    fit.text = draft.text();
    fit.jvm = draft.jvm;
    return fit;
}

}  // namespace jvmsim
