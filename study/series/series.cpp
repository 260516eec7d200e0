#include "study/series/series.hpp"

#include <algorithm>
#include <array>

#include "models/metrics.hpp"
#include "sim/overloaded.hpp"

namespace jvmsim {
namespace {

enum Level : std::uint8_t {
    heap_used,
    heap_young,
    heap_old,
    heap_committed,
    metaspace_used,
    metaspace_committed,
    high_water_mark,
    classes,
    classes_loaded,
    classes_unloaded,
    process_memory,
    memory_limit,
};

constexpr std::array<std::string_view, 12> level_names{
    "heap_used",       "heap_young", "heap_old",       "heap_committed",   "metaspace_used", "metaspace_committed",
    "high_water_mark", "classes",    "classes_loaded", "classes_unloaded", "process_memory", "memory_limit"};

/// A limit for one or two runs, shared out among more. The three limits keep a report's data under 3 MB.
std::size_t share_of(std::size_t limit, std::size_t runs, std::size_t least) {
    return std::max(limit * 2 / std::max<std::size_t>(runs, 2), least);
}

}  // namespace

Series::Series(std::size_t runs)
    : levels_(level_names.size(), Gauge(share_of(4096, runs, 32))),
      moments_(share_of(1200, runs, 32)),
      slices_(std::min<std::size_t>(share_of(4096, runs, 16), 400)) {}

void Series::on(Span when, const Event& event) {
    if (!span_) {
        span_ = when;
        slices_.reach(when.from);
    }
    span_->to = std::max(span_->to, when.to);
    if (const auto* finished = std::get_if<IterationFinished>(&event))
        return slices_.add_latency(when.to, finished->latency);
    std::visit(
        Overloaded{
            [&](const RunStarted& started) {
                note(when.to, started.heap);
                note(when, started.metaspace);
                for (const Level total : {classes_loaded, classes_unloaded})
                    levels_[total].set(when.to, levels_[total].last());
            },
            [&](const Pause& pause) { note(when, pause); },
            [&](const CycleEnded& cycle) { note(when.to, cycle.heap); },
            [&](const AllocationStall&) { moments_.add(Moments::Kind::stall, "", when, event, when.length().count()); },
            [&](const ClassesLoaded& loaded) {
                levels_[classes_loaded].move(when, levels_[classes_loaded].last() + loaded.classes);
                note(when, loaded.metaspace);
            },
            [&](const ClassesUnloaded& unloaded) {
                levels_[classes_unloaded].move(when, levels_[classes_unloaded].last() + unloaded.classes);
                note(when, unloaded.metaspace);
                if (unloaded.classes > 0) moments_.add(Moments::Kind::unload, "", when, event, unloaded.classes);
            },
            [&](const MarkMoved& move) {
                levels_[high_water_mark].move({when.to, when.to}, move.to);
                moments_.add(Moments::Kind::mark, "", when, event, std::abs(move.to - move.from));
            },
            [&](const ThreadsBlocked& blocked) {
                slices_.add(when, blocked);
                if (blocked.peak > 0) moments_.add(Moments::Kind::blocked, blocked.loader, when, event, blocked.peak);
            },
            [&](const IterationsFinished& batch) { slices_.add(when, batch); },
            [&](const CpuUsed& cpu) { slices_.add(when, &Slices::Slice::on_cpu, seconds(cpu.time)); },
            [&](const ProcessSize& process) {
                levels_[process_memory].set(when.to, process.total());
                if (process.limit < unlimited) levels_[memory_limit].set(when.to, process.limit);
            },
            [&](const OutOfMemory& error) {
                note(when.to, error.heap);
                moments_.add(Moments::Kind::error, name_of(error.error), when, event, 0);
            },
            [&](const RunEnded& ended) {
                note(when.to, ended.heap);
                note(when, ended.metaspace);
                for (const Level held : {classes_loaded, classes_unloaded, process_memory, memory_limit})
                    levels_[held].set(when.to, levels_[held].last());
                if (!ended.holder.empty()) moments_.add(Moments::Kind::held, "", when, event, 0);
                slices_.reach(when.to);
                span_->to = when.to;
            },
            [](const auto&) {},
        },
        event);
}

void Series::note(Duration time, const HeapUsage& heap) {
    if (heap.used() <= 0 && heap.committed <= 0) return;
    levels_[heap_used].set(time, heap.used());
    levels_[heap_young].set(time, heap.young);
    levels_[heap_old].set(time, heap.old);
    if (heap.committed > 0) levels_[heap_committed].set(time, heap.committed);
}

void Series::note(Span when, const MetaspaceUsage& metaspace) {
    if (metaspace.used > 0) levels_[metaspace_used].move(when, metaspace.used);
    if (metaspace.committed > 0) levels_[metaspace_committed].move(when, metaspace.committed);
    if (metaspace.classes > 0) levels_[classes].move(when, metaspace.classes);
    if (metaspace.high_water_mark > 0) levels_[high_water_mark].move({when.to, when.to}, metaspace.high_water_mark);
}

void Series::note(Span when, const Pause& pause) {
    static_assert(static_cast<int>(Pause::Kind::phase) == static_cast<int>(Moments::Kind::phase));
    note(when.from, pause.before);
    note(when.to, pause.after);
    moments_.add(static_cast<Moments::Kind>(pause.kind), pause.cause, when, pause, when.length().count());
    slices_.add(when, &Slices::Slice::paused, seconds(when.length()));
}

std::vector<Series::Column> Series::columns() const {
    std::vector<Column> columns;
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        Column& column = columns.emplace_back(Column{level_names[level], true, levels_[level].bucket()});
        for (const Gauge::Point& point : levels_[level].points()) {
            column.times.push_back(seconds(point.time));
            column.values.push_back(real(point.value));
        }
    }
    add_rates(columns);
    std::erase_if(columns, [](const Column& column) {
        return std::ranges::all_of(column.values, [](double value) { return value == 0; });
    });
    return columns;
}

void Series::add_rates(std::vector<Column>& columns) const {
    using Slice = Slices::Slice;
    const auto add = [&](std::string_view name, auto figure) {
        Column& column = columns.emplace_back(Column{name, false, slices_.width()});
        Duration start = slices_.origin();
        for (const Slice& slice : slices_.all()) {
            // A pause may outlast the run. What it adds to the last slice is counted up to the slice's length.
            const double length = seconds(std::min(slices_.width(), span().to - start));
            if (length <= 0) break;
            if (const std::optional<double> value = figure(slice, length)) {
                column.times.push_back(seconds(start));
                column.values.push_back(*value);
            }
            start += slices_.width();
        }
    };
    const auto latency = [](auto of) {
        return [of](const Slice& slice, double /*length*/) {
            return slice.latency.weight() > 0 ? std::optional(seconds(of(slice.latency))) : std::nullopt;
        };
    };
    add("gc_overhead", [](const Slice& slice, double length) { return std::min(slice.paused / length, 1.0); });
    add("threads_running", [](const Slice& slice, double length) { return slice.on_cpu / length; });
    add("threads_blocked", [](const Slice& slice, double length) { return slice.blocked / length; });
    add("threads_blocked_peak", [](const Slice& slice, double /*length*/) { return real(slice.blocked_peak); });
    add("iterations_per_s", [](const Slice& slice, double length) { return slice.latency.weight() / length; });
    add("latency_mean_s", latency([](const Histogram& times) { return times.mean(); }));
    add("latency_p99_s", latency([](const Histogram& times) { return times.quantile(0.99); }));
    add("latency_max_s", latency([](const Histogram& times) { return times.quantile(1); }));
}

}  // namespace jvmsim
