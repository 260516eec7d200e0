#include "study/gclog/writer/unified.hpp"

#include "study/vm_version.hpp"

namespace jvmsim::gclog::writer {
namespace {

using Kind = Pause::Kind;

/// In the largest unit that divides it.
std::string exact_size(Bytes size) {
    std::size_t unit = 0;
    for (; unit < 3 && size > 0 && size % kib == 0; ++unit) size /= kib;
    return fmt::format("{}{}", size, "BKMG"[unit]);
}

/// Serial, Parallel and CMS.
class Generations final : public UnifiedLog {
public:
    using UnifiedLog::UnifiedLog;

private:
    void pause(Span when, const Pause& pause) override {
        if (pause.kind == Kind::phase) return cms_pause(when, pause);
        if (pause.aborts_cycle) enter(when.from, "");
        const std::string name = fmt::format("Pause {} ({})", pause.kind == Kind::full ? "Full" : "Young", pause.cause);
        at(when.from, next_id);
        line("gc,start", "{}", name);
        if (is(CollectorKind::cms) && pause.kind == Kind::young)
            line("gc,task", "Using {} workers of {} for evacuation", pause.workers,
                 jvm.flags.integer("ParallelGCThreads"));
        if (pause.ran_out_of_space) {
            at(when.to, wording().detailed ? next_id : no_id);
            line("gc,promotion", "Promotion failed");
        }
        at(when.to, next_id++);
        generation_lines(pause.before, pause.after);
        // Serial and CMS print Metaspace's use before they have given any back, until it becomes elastic.
        const bool stale = !is(CollectorKind::parallel) && jvm.jdk->metadata != JdkProfile::Metadata::elastic;
        metaspace_line(pause.metaspace_before, stale ? pause.metaspace_before : pause.metaspace);
        summary_line(name, when, pause);
        cpu_line(when.length(), pause.workers);
    }

    void generation_lines(const HeapUsage& before, const HeapUsage& after) {
        const GenerationNames names = generation_names(jvm);
        const Capacities was = capacities_of(before, jvm.collector);
        const Capacities now = capacities_of(after, jvm.collector);
        if (!wording().detailed) {
            line("gc,heap", "{}: {}K->{}K({}K)", names.young, before.young / kib, after.young / kib, now.young / kib);
            return line("gc,heap", "{}: {}K->{}K({}K)", names.old, before.old / kib, after.old / kib, now.old / kib);
        }
        line("gc,heap", "{}: {}K({}K)->{}K({}K) Eden: {}K({}K)->{}K({}K) From: {}K({}K)->{}K({}K)", names.young,
             before.young / kib, was.young / kib, after.young / kib, now.young / kib,
             (before.young - before.survivors) / kib, before.eden_capacity / kib, (after.young - after.survivors) / kib,
             after.eden_capacity / kib, before.survivors / kib, before.survivor_capacity / kib, after.survivors / kib,
             after.survivor_capacity / kib);
        line("gc,heap", "{}: {}K({}K)->{}K({}K)", names.old, before.old / kib, was.old / kib, after.old / kib,
             now.old / kib);
    }

    void cms_pause(Span when, const Pause& pause) {
        enter(when.from, "");
        if (pause.starts_cycle) {
            cycle_id = next_id++;
            old_at_start_ = pause.before.old;
        }
        plain_pause(pause.starts_cycle ? "Pause Initial Mark" : "Pause Remark", when, pause, cycle_id);
        enter(when.to, pause.starts_cycle ? "Mark" : "Sweep");
    }

    void phase(Duration time, PhaseBegan::Phase phase) override {
        enter(time, phase == PhaseBegan::Phase::preclean ? "Preclean" : "Abortable Preclean");
    }

    void cycle_ended(Duration time, const CycleEnded& cycle) override {
        enter(time, "Reset");
        enter(time, "");
        line("gc,heap", "Old: {}K->{}K({}K)", old_at_start_ / kib, cycle.heap.old / kib,
             capacities_of(cycle.heap, jvm.collector).old / kib);
    }

    /// Ends CMS's concurrent phase, if one is under way, and starts the next, if there is one.
    void enter(Duration time, std::string_view next) {
        at(time, cycle_id);
        if (!phase_.empty()) {
            line("gc", "Concurrent {} {}ms", phase_, in_millis(time - phase_start));
            cpu_line(time - phase_start, phase_ == "Abortable Preclean" ? 0 : 1);
        }
        if (!next.empty()) line("gc", "Concurrent {}", next);
        phase_ = next;
        phase_start = time;
    }

    std::string_view phase_;
    Bytes old_at_start_ = 0;
};

class G1 final : public UnifiedLog {
public:
    using UnifiedLog::UnifiedLog;

private:
    void pause(Span when, const Pause& pause) override {
        if (pause.kind == Kind::phase) return cycle_pause(when, pause);
        begin_marking();
        const bool full = pause.kind == Kind::full;
        const std::string_view kind = pause.starts_cycle          ? "Concurrent Start"
                                      : pause.kind == Kind::mixed ? "Mixed"
                                      : pause.prepares_mixed      ? "Prepare Mixed"
                                                                  : "Normal";
        std::string name = full ? fmt::format("Pause Full ({})", pause.cause)
                                : fmt::format("Pause Young ({}) ({})", kind, pause.cause);
        at(when.from, next_id);
        line("gc,start", "{}", name);
        line("gc,task", "Using {} workers of {} for {}", pause.workers, jvm.flags.integer("ParallelGCThreads"),
             full ? "full compaction" : "evacuation");
        at(when.to, next_id++);
        if (pause.ran_out_of_space) name += wording().evacuation_failure;
        if (pause.ran_out_of_space && wording().evacuation_failure.empty()) line("gc", "To-space exhausted");
        region_lines(pause.before, pause.after);
        metaspace_line(pause.metaspace_before, pause.metaspace);
        summary_line(name, when, pause);
        cpu_line(when.length(), pause.workers);
        if (pause.aborts_cycle) {
            at(when.to, cycle_id);
            line("gc,marking", "Concurrent Mark Abort");
        }
        if (full && cycle_id != no_id) end_cycle(when.to);
        if (!pause.starts_cycle) return;
        cycle_id = next_id++;
        phase_start = cycle_start_ = when.to;
        cycle_ = "";
    }

    void region_lines(const HeapUsage& before, const HeapUsage& after) {
        const Bytes region = jvm.flags.integer("G1HeapRegionSize");
        line("gc,heap", "Eden regions: {}->{}({})", before.regions.eden, after.regions.eden,
             after.eden_capacity / region);
        line("gc,heap", "Survivor regions: {}->{}({})", before.regions.survivor, after.regions.survivor,
             divide_up(before.young_capacity / region, jvm.flags.integer("SurvivorRatio")));
        line("gc,heap", "Old regions: {}->{}", before.regions.old, after.regions.old);
        if (const Count archive = jvm.jdk->g1.pinned_archive_regions; archive > 0)
            line("gc,heap", "Archive regions: {0}->{0}", archive);
        line("gc,heap", "Humongous regions: {}->{}", before.regions.humongous, after.regions.humongous);
    }

    /// A cycle's first lines wait for the next event, which tells whether it marks at all.
    void begin_marking() {
        if (cycle_id == no_id || !cycle_.empty()) return;
        cycle_ = wording().detailed ? "Concurrent Mark Cycle" : "Concurrent Cycle";
        at(cycle_start_, cycle_id);
        line("gc", "{}", cycle_);
        line("gc,marking", "Concurrent Mark From Roots");
    }

    void phase(Duration time, PhaseBegan::Phase /*undo*/) override {
        cycle_ = "Concurrent Undo Cycle";
        at(time, cycle_id);
        line("gc", "{}", cycle_);
        line("gc,marking", "{}", clearing);
    }

    void cycle_pause(Span when, const Pause& pause) {
        begin_marking();
        const bool remark = pause.cause == "Remark";
        end_phase(when.from, remark ? "Concurrent Mark From Roots" : wording().rebuild);
        plain_pause(remark ? "Pause Remark" : "Pause Cleanup", when, pause, cycle_id);
        line("gc,marking", "{}", remark ? wording().rebuild : clearing);
        phase_start = when.to;
    }

    void cycle_ended(Duration time, const CycleEnded& /*cycle*/) override {
        end_phase(time, clearing);
        end_cycle(time);
    }

    void end_phase(Duration time, std::string_view name) {
        at(time, cycle_id);
        line("gc,marking", "{} {}ms", name, in_millis(time - phase_start));
    }

    void end_cycle(Duration time) {
        at(time, std::exchange(cycle_id, no_id));
        line("gc", "{} {}ms", cycle_, in_millis(time - cycle_start_));
    }

    void end(Duration time, Outcome outcome, const std::vector<std::string>& heap) override {
        begin_marking();
        UnifiedLog::end(time, outcome, heap);
    }

    static constexpr std::string_view clearing = "Concurrent Cleanup for Next Mark";

    std::string_view cycle_;
    Duration cycle_start_{};
};

}  // namespace

void UnifiedLog::at(Duration time, Count id) {
    time_.clear();
    fmt::format_to(fmt::appender(time_), "[{}s][info][", in_seconds(time, 3));
    id_.clear();
    if (id != no_id) fmt::format_to(fmt::appender(id_), "GC({}) ", id);
}

void UnifiedLog::decorate(std::string_view tags) {
    static constexpr std::string_view padding = "                ] ";
    tag_width_ = std::max(tag_width_, tags.size());
    append({time_.data(), time_.size()});
    append(tags);
    append(padding.substr(padding.size() - 2 - (tag_width_ - tags.size())));
    append({id_.data(), id_.size()});
}

void UnifiedLog::version_line() { line("gc,init", "Version: {} (release)", vm_version(machine.jdk).vm); }

void UnifiedLog::machine_lines() {
    version_line();
    line("gc,init", "CPUs: {0} total, {0} available", machine.cpus);
    line("gc,init", "Memory: {}M", machine.memory / mib);
}

void UnifiedLog::capacity_lines(std::string_view prefix) {
    const auto capacity = [&](std::string_view name, Flag flag) {
        line("gc,init", "{}{} Capacity: {}", prefix, name, exact_size(jvm.flags.integer(flag)));
    };
    capacity("Min", "MinHeapSize");
    capacity("Initial", "InitialHeapSize");
    capacity("Max", "MaxHeapSize");
}

void UnifiedLog::begin() {
    const bool g1 = is(CollectorKind::g1);
    const std::string region = g1 ? exact_size(jvm.flags.integer("G1HeapRegionSize")) : "";
    at(0ns, no_id);
    if (g1 && !wording().detailed) line("gc,heap", "Heap region size: {}", region);
    line("gc", "Using {}", is(CollectorKind::cms) ? "Concurrent Mark Sweep" : names_of(jvm.collector).title);
    if (!wording().detailed) {
        // The real log names its version only under ZGC. This line says that the log is simulated.
        version_line();
        if (!jvm.flags.on("UseCompressedOops")) return;
        const Bytes size = jvm.flags.integer("MaxHeapSize");
        return line("gc,heap,coops", "Heap address: {:#018x}, size: {} MB, Compressed Oops mode: {}", heap_base(jvm),
                    size / mib, size <= 2 * gib ? "32-bit" : "Zero based, Oop shift amount: 3");
    }
    machine_lines();
    if (g1) line("gc,init", "Heap Region Size: {}", region);
    capacity_lines("Heap ");
    line("gc,init", "Pre-touch: {}", jvm.flags.on("AlwaysPreTouch") ? "Enabled" : "Disabled");
    if (!is(CollectorKind::serial)) line("gc,init", "Parallel Workers: {}", jvm.flags.integer("ParallelGCThreads"));
    if (g1 || is(CollectorKind::shenandoah))
        line("gc,init", "Concurrent Workers: {}", jvm.flags.integer("ConcGCThreads"));
}

void UnifiedLog::end(Duration time, Outcome /*outcome*/, const std::vector<std::string>& heap) {
    at(time, no_id);
    for (const std::string& text : heap) line(wording().short_exit ? "gc,exit" : "gc,heap,exit", "{}", text);
}

void UnifiedLog::metaspace_line(const MetaspaceUsage& before, const MetaspaceUsage& after) {
    const auto change = [&](std::string_view name, Bytes used, Bytes committed, Bytes now_used, Bytes now_committed) {
        put("{}: {}K({}K)->{}K({}K)", name, used / kib, committed / kib, now_used / kib, now_committed / kib);
    };
    decorate("gc,metaspace");
    change("Metaspace", before.used, before.committed, after.used, after.committed);
    if (after.class_space_committed > 0) {
        change(" NonClass", before.used - before.class_space_used, before.committed - before.class_space_committed,
               after.used - after.class_space_used, after.committed - after.class_space_committed);
        change(" Class", before.class_space_used, before.class_space_committed, after.class_space_used,
               after.class_space_committed);
    }
    append("\n");
}

void UnifiedLog::cpu_line(Duration length, int workers) {
    line("gc,cpu", "User={}s Sys=0.00s Real={}s", in_seconds(length * workers, 2), in_seconds(length, 2));
}

void UnifiedLog::summary_line(std::string_view name, Span when, const Pause& pause) {
    const Bytes capacity =
        is(CollectorKind::shenandoah) ? pause.after.committed : capacities_of(pause.after, jvm.collector).heap;
    line("gc", "{} {}M->{}M({}M) {}ms", name, pause.before.used() / mib, pause.after.used() / mib, capacity / mib,
         in_millis(when.length()));
}

void UnifiedLog::plain_pause(std::string_view name, Span when, const Pause& pause, Count id) {
    at(when.from, id);
    line("gc,start", "{}", name);
    at(when.to, id);
    summary_line(name, when, pause);
    if (!is(CollectorKind::shenandoah)) cpu_line(when.length(), pause.workers);
}

std::unique_ptr<Log> unified_generations(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<Generations>(scenario, out);
}

std::unique_ptr<Log> unified_g1(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<G1>(scenario, out);
}

}  // namespace jvmsim::gclog::writer
