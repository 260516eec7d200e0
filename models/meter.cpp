#include "models/meter.hpp"

#include <cmath>

#include "sim/overloaded.hpp"

namespace jvmsim {

double Meter::share_of(Span when) const {
    if (when.from >= window_.from && when.to < window_.to) return 1;
    if (when.length() == 0ns) return 0;
    return std::max(ratio(std::min(when.to, window_.to) - std::max(when.from, window_.from), when.length()), 0.0);
}

void Meter::on(Span when, const Event& event) {
    const double share = share_of(when);
    if (const auto* finished = std::get_if<IterationFinished>(&event)) {
        if (share == 0) return;
        add("iterations", 1);
        return latency_.add(finished->latency);
    }
    std::visit(Overloaded{
                   [&](const RunStarted& started) {
                       metaspace_ = started.metaspace;
                       if (share > 0) note(started.heap);
                   },
                   [&](const Pause& pause) { note(when, pause); },
                   [&](const CycleEnded& cycle) { add("metadata_gcs", cycle.cause == cause::metadata ? share : 0); },
                   [&](const AllocationStall&) { add("stall_total_s", share * seconds(when.length())); },
                   [&](const ClassesLoaded& loaded) {
                       add("classes_loaded", share * real(loaded.classes));
                       if (loaded.kind == ClassesLoaded::Kind::accessor)
                           add("accessors_generated", share * real(loaded.classes));
                       if (loaded.kind == ClassesLoaded::Kind::constructor_accessor)
                           add("constructor_accessors", share * real(loaded.classes));
                       note(when, loaded.metaspace);
                   },
                   [&](const ClassesUnloaded& unloaded) {
                       add("classes_unloaded", share * real(unloaded.classes));
                       note(when, unloaded.metaspace);
                   },
                   [&](const MarkMoved& move) {
                       if (when.to <= window_.to) metaspace_.high_water_mark = move.to;
                   },
                   [&](const ReflectiveCalls& calls) { add("reflective_calls", share * real(calls.calls)); },
                   [&](const LoaderMisses& misses) { add("loader_misses", share * real(misses.misses)); },
                   [&](const ThreadsBlocked& blocked) {
                       add("loader_blocked_s", share * seconds(blocked.thread_time));
                       if (share > 0) raise("threads_blocked_peak", real(blocked.peak));
                   },
                   [&](const IterationsFinished& batch) { note(when, batch); },
                   [&](const IterationsFailed& failed) { add("failed_iterations", share * real(failed.iterations)); },
                   [&](const IterationsTimedOut& late) { add("timeouts", share * real(late.iterations)); },
                   [&](const JarsOpened& opened) { add("jar_opens", share * real(opened.jars)); },
                   [&](const ProcessSize& process) {
                       const auto peak = [&](Metric metric, Count value) {
                           // The last size before the window is the size at its start.
                           if (when.to <= window_.from) sums_[metric.row] = 0;
                           if (when.to <= window_.to) raise(metric, real(value));
                       };
                       peak("process_peak", process.total());
                       peak("threads_peak", process.threads);
                   },
                   [&](const CpuUsed& cpu) { add("cpu_s", share * seconds(cpu.time)); },
                   [&](const RunEnded& ended) {
                       note(when, ended.metaspace);
                       if (when.to <= window_.to) note(ended.heap);
                       if (window_.from == 0ns && when.to < window_.to) add("heap_allocated", real(ended.allocated));
                       finish(when.to, ended.outcome);
                   },
                   [](const auto&) {},
               },
               event);
}

/// Metaspace moves in a straight line over `when`, from what it was to `usage`.
void Meter::note(Span when, const MetaspaceUsage& usage) {
    if (metaspace_at_ > window_.to) return;
    if (when.to >= window_.from) {
        const double reached = when.to <= window_.to     ? 1
                               : when.from >= window_.to ? 0
                                                         : ratio(window_.to - when.from, when.length());
        const auto peak = [&](Metric metric, Count MetaspaceUsage::* figure) {
            const Count from = metaspace_.*figure;
            raise(metric, real(std::max(from, from + scaled(usage.*figure - from, reached))));
        };
        peak("class_space_peak_used", &MetaspaceUsage::class_space_used);
        peak("classes_peak", &MetaspaceUsage::classes);
        peak("metaspace_peak_used", &MetaspaceUsage::used);
        peak("metaspace_peak_committed", &MetaspaceUsage::committed);
        peak("metaspace_peak_reserved", &MetaspaceUsage::reserved);
    }
    if (when.to <= window_.to) metaspace_ = usage;
    metaspace_at_ = when.to;
}

void Meter::note(const HeapUsage& usage) {
    raise("heap_peak_used", real(usage.used()));
    raise("heap_peak_committed", real(usage.committed));
}

void Meter::note(Span when, const Pause& pause) {
    const double paused = share_of(when) * seconds(when.length());
    add("pause_total_s", paused);
    add("cpu_s", paused * pause.workers);
    if (share_of({when.from, when.from}) == 0) return;
    raise("pause_max_s", seconds(when.length()));
    add("young_gcs", pause.kind == Pause::Kind::young || pause.kind == Pause::Kind::mixed ? 1 : 0);
    add("full_gcs", pause.kind == Pause::Kind::full ? 1 : 0);
    add("concurrent_cycles", pause.starts_cycle ? 1 : 0);
    add("metadata_gcs", pause.cause == cause::metadata ? 1 : 0);
    if (pause.kind == Pause::Kind::full) sums_[Metric("heap_after_full_gc").row] = real(pause.after.used());
    note(pause.before);
    note(pause.after);
}

void Meter::note(Span when, const IterationsFinished& batch) {
    const double weight = share_of(when) * real(batch.iterations);
    if (weight <= 0) return;
    add("iterations", weight);
    const auto [found, is_new] = shape_index_.try_emplace(batch.service, shapes_.size());
    if (is_new) shapes_.emplace_back(batch.service, Shape{});
    Shape& shape = shapes_[found->second].second;
    if (batch.stretch == 1 && batch.first_wait == 0ns && batch.last_wait == 0ns) {
        shape.weight += weight;
        return;
    }
    const auto wait_at = [&](Duration time) {
        const double along = ratio(std::clamp(time, when.from, when.to) - when.from, when.length());
        return batch.first_wait + scaled(batch.last_wait - batch.first_wait, along);
    };
    if (shape.outline.empty()) shape.outline = batch.service->outline();
    for (const Histogram::Point& point : shape.outline) {
        const Duration service = scaled(point.time, batch.stretch);
        latency_.add_ramp(service + wait_at(window_.from), service + wait_at(window_.to), weight * point.share);
    }
}

void Meter::finish(Duration end, Outcome outcome) {
    metrics_.outcome = outcome;
    const Duration elapsed = std::min(end, window_.to) - window_.from;
    if (elapsed <= 0ns && window_.from > 0ns) return;
    for (const auto& [service, shape] : shapes_) latency_.add(*service, shape.weight);
    add("elapsed_s", seconds(elapsed));
    add("gc_overhead", elapsed > 0ns ? sums_[Metric("pause_total_s").row] / seconds(elapsed) : 0);
    add("high_water_mark", real(metaspace_.high_water_mark));
    add("latency_mean_s", seconds(latency_.mean()));
    add("latency_p99_s", seconds(latency_.quantile(0.99)));
    for (std::size_t row = 0; row < metric_table.size(); ++row) {
        const MetricSpec& spec = metric_table[row];
        const bool is_whole = spec.unit == MetricSpec::Unit::count || spec.unit == MetricSpec::Unit::bytes;
        const bool unknown = (spec.name.starts_with("latency") && latency_.weight() == 0) ||
                             (spec.name.starts_with("heap_") && sums_[row] == 0);
        if (!unknown) metrics_.values[row] = is_whole ? std::round(sums_[row]) : sums_[row];
    }
}

}  // namespace jvmsim
