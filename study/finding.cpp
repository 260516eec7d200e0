#include "study/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "study/compare.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Topic = Finding::Topic;

/// Shares of the elapsed time beyond which users notice.
constexpr double heavy_overhead = 0.1;
constexpr double heavy_stalls = 0.01;
constexpr double heavy_blocking = 0.1;

struct Figures {
    const Metrics& metrics;

    [[nodiscard]] double value(Metric metric) const { return metrics[metric].value_or(0); }
    [[nodiscard]] std::string text(Metric metric) const {
        return format_metric(metrics[metric], metric_table[metric.row].unit);
    }
    [[nodiscard]] std::string count(Metric metric, std::string_view one, std::string_view many) const {
        return format_count(whole(value(metric)), one, many);
    }
};

Topic topic_of(Outcome error) {
    if (error == Outcome::container_killed) return Topic::process;
    return error == Outcome::oom_heap || error == Outcome::oom_gc_overhead ? Topic::heap : Topic::metaspace;
}

Topic topic_of(const Diagnosis::Finding& trouble) {
    const auto mentions = [&](std::string_view word) { return trouble.name.find(word) != std::string_view::npos; };
    if (mentions("class") || mentions("metaspace") || mentions("threshold")) return Topic::metaspace;
    return trouble.name.ends_with("_gc") || mentions("stalls") ? Topic::pauses : Topic::heap;
}

Finding death(const Figures& run) {
    const Outcome outcome = run.metrics.outcome;
    if (outcome == Outcome::vm_refused) return {"The JVM would not start with these flags."};
    const Topic topic = topic_of(outcome);
    std::string text =
        topic == Topic::process
            ? fmt::format("The process is killed at the container's limit after {}, with no OutOfMemoryError",
                          run.text("elapsed_s"))
            : fmt::format("The JVM dies of {} after {}", error_message(outcome), run.text("elapsed_s"));
    if (topic == Topic::metaspace && run.metrics["classes_peak"]) {
        text += fmt::format(", with {} in {}", run.count("classes_peak", "class", "classes"),
                            run.text("metaspace_peak_committed"));
    } else if (topic == Topic::heap && run.value("full_gcs") > 0) {
        text += fmt::format(" and {}", run.count("full_gcs", "Full GC", "Full GCs"));
    }
    return {text + ".", topic, "elapsed_s", "the time that the JVM lives"};
}

std::optional<Finding> lost_work(const Figures& run, std::optional<Outcome> error) {
    const double elapsed = run.value("elapsed_s");
    if (error) {
        return Finding{fmt::format("{} fails {}, and pauses take {} of the time.", error_message(*error),
                                   run.count("failed_iterations", "iteration", "iterations"), run.text("gc_overhead")),
                       topic_of(*error), "failed_iterations", "the number of failed iterations"};
    }
    if (run.value("loader_blocked_s") > heavy_blocking * elapsed) {
        return Finding{fmt::format("Up to {} blocked on a class loader's lock, and p99 latency is {}; GC pauses take "
                                   "{} of the time.",
                                   run.count("threads_blocked_peak", "thread is", "threads are"),
                                   run.text("latency_p99_s"), run.text("gc_overhead")),
                       Topic::threads, "threads_blocked_peak", "the peak of threads blocked on a class loader"};
    }
    if (run.value("timeouts") > 0) {
        return Finding{fmt::format("{} out while waiting for a thread.",
                                   run.count("timeouts", "iteration times", "iterations time")),
                       Topic::latency, "timeouts", "the number of timeouts"};
    }
    if (run.value("stall_total_s") > heavy_stalls * elapsed) {
        return Finding{fmt::format("The application outruns the collector, and waits for memory during {} of {}.",
                                   run.text("stall_total_s"), run.text("elapsed_s")),
                       Topic::pauses, "stall_total_s", "the time stalled for memory"};
    }
    return std::nullopt;
}

std::optional<Finding> slow_work(const Figures& run) {
    const bool metadata_led = run.value("metadata_gcs") * 2 > run.value("full_gcs") + run.value("concurrent_cycles");
    if (run.value("gc_overhead") > heavy_overhead) {
        return Finding{fmt::format("Pauses take {} of the time{}; the longest is {}.", run.text("gc_overhead"),
                                   metadata_led ? ", as Metaspace keeps reaching its high-water mark" : "",
                                   run.text("pause_max_s")),
                       metadata_led ? Topic::metaspace : Topic::pauses, "gc_overhead", "the share of time in pauses"};
    }
    if (metadata_led) {
        return Finding{
            fmt::format("Metaspace reaches its high-water mark and forces {} in {}; the longest pause is {}.",
                        run.count("metadata_gcs", "collection", "collections"), run.text("elapsed_s"),
                        run.text("pause_max_s")),
            Topic::metaspace, "metadata_gcs", "the number of collections that Metaspace forces"};
    }
    if (run.value("full_gcs") > 0) {
        return Finding{fmt::format("{} the application in {}; the longest pause is {}.",
                                   run.count("full_gcs", "Full GC stops", "Full GCs stop"), run.text("elapsed_s"),
                                   run.text("pause_max_s"))};
    }
    if (run.value("latency_p99_s") > std::max(1.0, 3 * run.value("pause_max_s"))) {
        return Finding{fmt::format("The slowest 1% of iterations take over {}, and collections are not the cause: "
                                   "pauses take {} of the time.",
                                   run.text("latency_p99_s"), run.text("gc_overhead")),
                       Topic::latency, "latency_p99_s", "p99 latency"};
    }
    return std::nullopt;
}

Finding calm(const Figures& run) {
    const std::string pauses = run.value("pause_total_s") > 0
                                   ? fmt::format("pauses take {} of the time, and the longest is {}",
                                                 run.text("gc_overhead"), run.text("pause_max_s"))
                                   : "no collection runs";
    // More than a started application loads on the way.
    if (run.value("classes_loaded") > 1000) {
        return {fmt::format("Metaspace grows to {} as {} classes are loaded; {}.", run.text("metaspace_peak_committed"),
                            run.text("classes_loaded"), pauses),
                Topic::metaspace, "metaspace_peak_committed", "the peak of committed Metaspace", false};
    }
    return {.text = fmt::format("There is no Full GC and no error in {}: {}.", run.text("elapsed_s"), pauses),
            .is_trouble = false};
}

/// "a", "a and b", "a, b and c", "a, b and 3 more".
std::string listed(std::vector<std::string> items) {
    if (items.size() > 3) {
        items[2] = fmt::format("{} more", items.size() - 2);
        items.resize(3);
    }
    if (items.size() == 1) return items.front();
    return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string capitalised(std::string text) {
    if (text.front() >= 'a' && text.front() <= 'z' && !text.starts_with("p99")) text.front() -= 'a' - 'A';
    return text;
}

std::string outcomes_of(std::span<const Run> runs) {
    std::vector<std::string> clauses;
    std::vector<Outcome> told;
    for (const Run& run : runs) {
        const Outcome outcome = run.metrics.outcome;
        if (std::ranges::count(told, outcome) > 0) continue;
        told.push_back(outcome);
        std::vector<std::string> names;
        for (const Run& other : runs) {
            if (other.metrics.outcome != outcome) continue;
            const bool dies = outcome != Outcome::completed && outcome != Outcome::vm_refused;
            names.push_back(dies ? fmt::format("“{}” (after {})", other.name, Figures{other.metrics}.text("elapsed_s"))
                                 : fmt::format("“{}”", other.name));
        }
        const std::string fate = outcome == Outcome::completed    ? "survives"
                                 : outcome == Outcome::vm_refused ? "would not start"
                                 : outcome == Outcome::container_killed
                                     ? "is killed at the container's limit"
                                     : fmt::format("dies of {}", error_message(outcome));
        clauses.push_back(fmt::format("{} in {}", fate, listed(names)));
    }
    return fmt::format("The JVM {}.", fmt::join(clauses, "; it "));
}

/// "0 in “a” and “b”, and 7 in “c”".
std::string figures_of(const std::vector<const Run*>& runs, Metric metric) {
    std::vector<std::string> parts;
    std::vector<std::string> names;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        names.push_back(fmt::format("“{}”", (*run)->name));
        const std::string figure = Figures{(*run)->metrics}.text(metric);
        if (run + 1 != runs.end() && Figures{run[1]->metrics}.text(metric) == figure) continue;
        parts.push_back(fmt::format("{} in {}", figure, listed(std::exchange(names, {}))));
        if (parts.size() == 2 && runs.end() - run > 2) {
            return fmt::format("{} and less far in {} others", fmt::join(parts, ", "), runs.end() - run - 1);
        }
    }
    return listed(parts);
}

/// Empty if no run differs from the first in this figure.
std::string changes_of(std::span<const Run> runs, const Finding& about) {
    const Figures base{runs.front().metrics};
    std::vector<const Run*> lower;
    std::vector<const Run*> higher;
    std::vector<std::string> alike;
    const auto value = [&](const Run* run) { return Figures{run->metrics}.value(about.metric); };
    for (const Run& run : runs.subspan(1)) {
        if (differs(runs.front(), run, about.metric.row)) {
            (value(&run) < base.value(about.metric) ? lower : higher).push_back(&run);
        } else {
            alike.push_back(fmt::format("“{}”", run.name));
        }
    }
    std::ranges::stable_sort(lower, {}, value);
    std::ranges::stable_sort(higher, std::greater{}, value);
    if (lower.empty() && higher.empty()) return "";
    std::string text = capitalised(std::string(about.subject));
    if (runs.size() == 2 && runs.front().name == "before") {
        return fmt::format("{} {} from {} to {} with these flags.", text, lower.empty() ? "rises" : "falls",
                           base.text(about.metric), Figures{runs.back().metrics}.text(about.metric));
    }
    text += fmt::format(" {} from {} to {}", lower.empty() ? "rises" : "falls", base.text(about.metric),
                        figures_of(lower.empty() ? higher : lower, about.metric));
    if (!lower.empty() && !higher.empty()) text += "; it rises to " + figures_of(higher, about.metric);
    if (!alike.empty()) text += "; it stays the same in " + listed(alike);
    return text + ".";
}

}  // namespace

Finding finding_of(const Metrics& metrics, std::optional<Outcome> error,
                   std::span<const Diagnosis::Finding> diagnosis) {
    const Figures run{metrics};
    if (metrics.outcome != Outcome::completed) return death(run);
    if (const auto found = lost_work(run, error)) return *found;
    Finding found = slow_work(run).value_or(calm(run));
    // A failure that is still to come is worse than any pause so far.
    const auto leak =
        std::ranges::find_if(diagnosis, [](const auto& each) { return each.time_to_failure.has_value(); });
    if (leak != diagnosis.end()) {
        const bool in_heap = topic_of(*leak) == Topic::heap;
        found = {leak->text, topic_of(*leak), in_heap ? Metric("heap_peak_used") : Metric("metaspace_peak_used"),
                 in_heap ? "the peak of the heap in use" : "the peak of Metaspace in use"};
    }
    return found;
}

Finding finding_of(const Inspection& inspection) {
    if (!inspection.findings.empty()) return {inspection.findings.front().text, topic_of(inspection.findings.front())};
    const Figures log{inspection.log.metrics};
    std::string text = "None of the known troubles shows";
    if (inspection.log.pauses > 0) {
        text += fmt::format(": {}, of {} at most", format_count(*inspection.log.pauses, "pause", "pauses"),
                            log.text("pause_max_s"));
        if (log.metrics["gc_overhead"]) text += fmt::format(", in {} of the time", log.text("gc_overhead"));
    }
    return {.text = text + ".", .is_trouble = false};
}

Finding finding_of(std::span<const Run> runs, const std::vector<Finding>& findings) {
    if (runs.size() == 1) return findings.front();
    std::vector<Finding> candidates = findings;
    std::ranges::stable_partition(candidates, &Finding::is_trouble);
    Finding found = candidates.front();
    const auto ends_otherwise = [&](const Run& run) { return run.metrics.outcome != runs.front().metrics.outcome; };
    if (std::ranges::any_of(runs, ends_otherwise)) {
        const auto dead = std::ranges::find_if(runs, [](const Run& run) {
            return run.metrics.outcome != Outcome::completed && run.metrics.outcome != Outcome::vm_refused;
        });
        if (dead != runs.end()) found.topic = topic_of(dead->metrics.outcome);
        found.text = outcomes_of(runs);
        return found;
    }
    const Finding first = found;
    candidates.insert(candidates.end(),
                      {{"", Topic::threads, "loader_blocked_s", "the thread time spent blocked on loaders"},
                       {"", Topic::latency, "latency_p99_s", "p99 latency"},
                       {"", Topic::pauses, "pause_max_s", "the longest pause"},
                       {"", Topic::pauses, "gc_overhead", "the share of time in pauses"},
                       {"", Topic::metaspace, "metaspace_peak_committed", "the peak of committed Metaspace"},
                       {"", Topic::threads, "cpu_s", "CPU time"}});
    for (Finding& candidate : candidates) {
        candidate.text = changes_of(runs, candidate);
        if (candidate.text.empty()) continue;
        // A change elsewhere must not hide that the trouble is still there.
        if (first.is_trouble && candidate.metric.row != first.metric.row) {
            candidate.text.pop_back();
            candidate.text += fmt::format(", but {} does not change.", first.subject);
        }
        return candidate;
    }
    found.text = fmt::format("Nothing that was changed makes a real difference: {} stays at {}.", found.subject,
                             Figures{runs.front().metrics}.text(found.metric));
    return found;
}

}  // namespace jvmsim
