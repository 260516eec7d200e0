#include "study/gclog/writer/unified.hpp"

namespace jvmsim::gclog::writer {
namespace {

class Shenandoah final : public UnifiedLog {
public:
    using UnifiedLog::UnifiedLog;

private:
    void trigger_line(Duration time, const Pause& pause) {
        const Bytes most = jvm.flags.integer("MaxHeapSize");
        const Bytes free = (most - pause.before.used()) / kib;
        const Bytes threshold = (most - pause.reason.limit) / kib;
        if (pause.trigger == "Learning") {
            line("gc", "Trigger: Learning {} of 5. Free ({}K) is below initial threshold ({}K)",
                 std::min<Count>(next_id + 1, 5), free, threshold);
        } else if (pause.trigger == "Minimum free") {
            line("gc", "Trigger: Free ({}K) is below minimum threshold ({}K)", free, threshold);
        } else if (pause.trigger == "Guaranteed interval") {
            line("gc", "Trigger: Time since last GC ({} ms) is larger than guaranteed interval ({} ms)",
                 (time - last_.to) / 1ms, jvm.flags.integer("ShenandoahGuaranteedGCInterval"));
        } else if (pause.trigger == "Allocation rate") {
            const double rate = real(pause.before.used() - used_after_last_) / std::max(seconds(time - last_.to), 1e-6);
            line("gc",
                 "Trigger: Average GC time ({} ms) is above the time for average allocation rate ({} KB/s) to deplete "
                 "free headroom ({}K) (margin of error = 1.80)",
                 in_millis(last_.length(), 2), whole(rate) / kib, free);
        } else if (pause.trigger == cause::metadata) {
            line("gc", "Trigger: {}", pause.trigger);
        } else {
            const std::string_view kind = pause.trigger == cause::system_gc ? "Explicit " : "Implicit ";
            line("gc", "Trigger: {}GC request ({})", wording().short_exit ? "" : kind, pause.trigger);
        }
    }

    void pause(Span when, const Pause& pause) override {
        if (pause.kind == Pause::Kind::full || pause.cause == "Degenerated GC") return rescue(when, pause);
        const std::string_view unloads = jvm.flags.on("ClassUnloadingWithConcurrentMark") ? " (unload classes)" : "";
        const bool marked = pause.cause == "Mark End";
        if (pause.starts_cycle) {
            at(when.from, no_id);
            trigger_line(when.from, pause);
            cycle_id = next_id++;
            start_ = when.from;
            metaspace_at_start_ = pause.metaspace;
        }
        at(when.from, cycle_id);
        if (!pause.starts_cycle) line("gc", "{} {}ms", phase_, in_millis(when.from - phase_start));
        const std::string name = pause.starts_cycle || marked
                                     ? fmt::format("Pause {} Mark{}", marked ? "Final" : "Init", unloads)
                                     : "Pause Final Update Refs";
        line("gc,start", "{}", name);
        at(when.to, cycle_id);
        line("gc", "{} {}ms", name, in_millis(when.length()));
        phase_ = pause.starts_cycle ? fmt::format("Concurrent marking{}", unloads)
                 : marked           ? "Concurrent evacuation"
                                    : fmt::format("Concurrent cleanup{}", wording().short_exit ? unloads : "");
        line("gc,start", "{}", phase_);
        phase_start = when.to;
        used_ = pause.after.used();
    }

    void cycle_ended(Duration time, const CycleEnded& cycle) override {
        at(time, cycle_id);
        line("gc", "{} {}M->{}M({}M) {}ms", phase_, used_ / mib, cycle.heap.used() / mib, cycle.heap.committed / mib,
             in_millis(time - phase_start));
        end_collection(time, cycle.heap);
    }

    /// The heap is full, so the cycle is finished, or a whole one is run, with the application stopped.
    void rescue(Span when, const Pause& pause) {
        const std::string_view point = cycle_id == no_id                          ? "Outside of Cycle"
                                       : phase_.starts_with("Concurrent marking") ? "Mark"
                                                                                  : "Evacuation";
        at(when.from, no_id);
        line(wording().short_exit ? "gc,thread" : "gc", "Cancelling GC: Allocation Failure");
        line("gc", "Trigger: Handle Allocation Failure");
        cycle_id = next_id++;
        start_ = when.from;
        metaspace_at_start_ = pause.metaspace_before;
        plain_pause(pause.kind == Pause::Kind::full ? "Pause Full" : fmt::format("Pause Degenerated GC ({})", point),
                    when, pause, cycle_id);
        end_collection(when.to, pause.after);
    }

    void end_collection(Duration time, const HeapUsage& heap) {
        at(time, wording().short_exit ? cycle_id : no_id);
        metaspace_line(metaspace_at_start_, metaspace);
        cycle_id = no_id;
        last_ = {start_, time};
        used_after_last_ = heap.used();
    }

    std::string phase_;
    Duration start_{};
    MetaspaceUsage metaspace_at_start_;
    Bytes used_ = 0;
    Span last_;
    Bytes used_after_last_ = 0;
};

}  // namespace

std::unique_ptr<Log> unified_shenandoah(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<Shenandoah>(scenario, out);
}

}  // namespace jvmsim::gclog::writer
