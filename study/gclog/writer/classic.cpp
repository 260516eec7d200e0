// The format of JDK 8 and before.

#include <map>
#include <optional>

#include "models/flags/real_flags.hpp"
#include "study/gclog/writer/log.hpp"
#include "study/vm_version.hpp"

namespace jvmsim::gclog::writer {
namespace {

using Kind = Pause::Kind;

class ClassicLog : public Log {
public:
    using Log::Log;

protected:
    void begin() override {
        const VmVersion version = vm_version(machine.jdk);
        put("OpenJDK 64-Bit Server VM ({}) for linux-amd64 JRE ({}), built on Jan  1 1970 00:00:00 by \"jvmsim\" with "
            "gcc 0.0.0\n",
            version.vm, version.runtime);
        put("Memory: 4k page, physical {0}k({0}k free), swap 0k(0k free)\n", machine.memory / kib);
        std::map<std::string_view, std::string> flags;
        for (const std::string_view name : {"PrintGC", "PrintGCCause", "PrintGCDetails", "PrintGCTimeStamps"})
            flags[name] = fmt::format("+{}", name);
        for (std::size_t row = 0; row < flag_table.size(); ++row) {
            const std::string_view name = flag_table[row].name;
            const RealFlag* const real = find_real_flag(name);
            const bool always = name == "InitialHeapSize" || name == "MaxHeapSize";
            if (real == nullptr || real->statuses[jvm.jdk->column] == static_cast<char>(FlagStatus::unknown) ||
                !(always || jvm.flags.given_at(row)))
                continue;
            const bool is_switch = real->types[jvm.jdk->column] == static_cast<char>(FlagType::boolean);
            flags[name] = is_switch ? fmt::format("{}{}", jvm.flags.at(row) != 0 ? '+' : '-', name)
                                    : fmt::format("{}={}", name, whole(jvm.flags.at(row)));
        }
        flags[names_of(jvm.collector).flag] = fmt::format("+{}", names_of(jvm.collector).flag);
        append("CommandLine flags: ");
        for (const auto& [name, text] : flags) put("-XX:{} ", text);
        append("\n");
    }

    void end(Duration /*time*/, Outcome /*outcome*/, const std::vector<std::string>& heap) override {
        for (const std::string& line : heap) put("{}\n", line);
    }

    void stamp(Duration time) { put("{}: ", in_seconds(time, 3)); }
    void took(Duration length) { put(", {} secs]", in_seconds(length, 7)); }
    void times(Duration length, int workers) {
        put(" [Times: user={} sys=0.00, real={} secs] \n", in_seconds(length * workers, 2), in_seconds(length, 2));
    }
    void change(Bytes before, Bytes after, Bytes capacity) {
        put("{}K->{}K({}K)", before / kib, after / kib, capacity / kib);
    }

    /// JDK 7 leaves out the space after a cause.
    [[nodiscard]] std::string_view gap() const { return has_permgen() ? "" : " "; }

    /// `permgen` is what the collector calls it.
    void metadata(const Pause& pause, std::string_view permgen) {
        // Serial and CMS print Metaspace's use before they have given any back.
        const bool stale = !has_permgen() && (is(CollectorKind::serial) || is(CollectorKind::cms));
        append(has_permgen() ? permgen : ", [Metaspace: ");
        change(pause.metaspace_before.used, (stale ? pause.metaspace_before : pause.metaspace).used,
               has_permgen() ? pause.metaspace.committed : pause.metaspace.reserved);
        append("]");
    }
};

/// Serial, Parallel and CMS.
class Generations final : public ClassicLog {
public:
    using ClassicLog::ClassicLog;

private:
    struct Timed {
        Span when;
        Pause pause;
    };

    void pause(Span when, const Pause& pause) override {
        if (is(CollectorKind::parallel)) return parallel(when, pause);
        // A Full GC that follows a scavenge for the same allocation is printed inside its record.
        const bool nests = scavenge_ && pause.kind == Kind::full && when.from == scavenge_->when.to &&
                           pause.cause == cause::allocation && scavenge_->pause.cause == cause::allocation;
        if (!nests) write_scavenge();
        if (pause.kind == Kind::young) scavenge_ = {when, pause};
        if (pause.kind == Kind::full) full(when, pause);
        if (pause.kind == Kind::phase) cms_pause(when, pause);
    }

    void end(Duration time, Outcome outcome, const std::vector<std::string>& heap) override {
        write_scavenge();
        ClassicLog::end(time, outcome, heap);
    }

    void parallel(Span when, const Pause& pause) {
        const Capacities capacity = capacities_of(pause.after, jvm.collector);
        const bool full = pause.kind == Kind::full;
        stamp(when.from);
        put("[{} ({}) {}[PSYoungGen: ", full ? "Full GC" : "GC", pause.cause, pause.ran_out_of_space ? "--" : "");
        change(pause.before.young, pause.after.young, capacity.young);
        if (full) {
            put("] [{}: ", generation_names(jvm).old);
            change(pause.before.old, pause.after.old, capacity.old);
        }
        append("] ");
        change(pause.before.used(), pause.after.used(), capacity.heap);
        if (full) metadata(pause, " [PSPermGen: ");
        took(when.length());
        times(when.length(), pause.workers);
    }

    void open_scavenge(const Timed& scavenge) {
        const auto& [when, pause] = scavenge;
        stamp(when.from);
        put("[GC ({}){}", pause.cause, gap());
        stamp(when.from);
        put("[{}{}: ", generation_names(jvm).young,
            !pause.ran_out_of_space  ? ""
            : is(CollectorKind::cms) ? " (promotion failed)"
                                     : " (promotion failed) ");
        change(pause.before.young, pause.after.young, capacities_of(pause.after, jvm.collector).young);
        took(when.length());
    }

    void write_scavenge() {
        if (!scavenge_) return;
        open_scavenge(*scavenge_);
        const auto& [when, pause] = *scavenge_;
        append(" ");
        change(pause.before.used(), pause.after.used(), capacities_of(pause.after, jvm.collector).heap);
        took(when.length());
        times(when.length(), pause.workers);
        scavenge_.reset();
    }

    void full(Span when, const Pause& pause) {
        const Timed first = scavenge_.value_or(Timed{when, pause});
        if (std::exchange(scavenge_, std::nullopt)) {
            open_scavenge(first);
        } else {
            stamp(when.from);
            put("[Full GC ({}){}", pause.cause, gap());
        }
        stamp(when.from);
        put("[{}", generation_names(jvm).old);
        if (pause.aborts_cycle)
            append(pause.cause == cause::system_gc ? " (concurrent mode interrupted)" : " (concurrent mode failure)");
        append(": ");
        const Capacities capacity = capacities_of(pause.after, jvm.collector);
        change(pause.before.old, pause.after.old, capacity.old);
        took(when.length());
        append(" ");
        change(first.pause.before.used(), pause.after.used(), capacity.heap);
        metadata(pause, is(CollectorKind::cms) ? ", [CMS Perm : " : ", [Perm : ");
        took(when.to - first.when.from);
        times(when.to - first.when.from, 1);
        phase_ = "";
    }

    void cms_pause(Span when, const Pause& pause) {
        const Capacities capacity = capacities_of(pause.after, jvm.collector);
        enter(when.from, "");
        stamp(when.from);
        if (pause.starts_cycle) {
            append("[GC (CMS Initial Mark) [1 CMS-initial-mark: ");
        } else {
            put("[GC (CMS Final Remark){}[YG occupancy: {} K ({} K)]", gap(), pause.before.young / kib,
                capacity.young / kib);
            stamp(when.from);
            append("[Rescan (parallel) ");
            took(when.length());
            put("{}[1 CMS-remark: ", has_permgen() ? " " : "");
        }
        put("{}K({}K)] {}K({}K)", pause.after.old / kib, capacity.old / kib, pause.after.used() / kib,
            capacity.heap / kib);
        took(when.length());
        times(when.length(), pause.workers);
        enter(when.to, pause.starts_cycle ? "mark" : "sweep");
    }

    void phase(Duration time, PhaseBegan::Phase phase) override {
        enter(time, phase == PhaseBegan::Phase::preclean ? "preclean" : "abortable-preclean");
    }

    void cycle_ended(Duration time, const CycleEnded& /*cycle*/) override {
        enter(time, "reset");
        enter(time, "");
    }

    /// Ends CMS's concurrent phase, if one is under way, and starts the next, if there is one.
    void enter(Duration time, std::string_view next) {
        write_scavenge();
        if (!phase_.empty()) {
            const Duration length = time - phase_start;
            const bool waits = phase_ == "abortable-preclean";
            stamp(time);
            put("[CMS-concurrent-{}: {}/{} secs]", phase_, in_seconds(waits ? 0ns : length, 3), in_seconds(length, 3));
            times(length, waits ? 0 : 1);
        }
        phase_ = next;
        phase_start = time;
        if (next.empty()) return;
        stamp(time);
        put("[CMS-concurrent-{}-start]\n", next);
    }

    std::optional<Timed> scavenge_;
    std::string_view phase_;
};

class G1 final : public ClassicLog {
public:
    using ClassicLog::ClassicLog;

private:
    /// In the largest unit of which there are ten.
    static std::string scaled_size(Bytes size, int decimals) {
        std::size_t unit = 0;
        Bytes each = 1;
        for (; unit < 3 && size >= 10 * kib * each; ++unit) each *= kib;
        if (decimals == 0) return fmt::format("{}{}", size / each, "BKMG"[unit]);
        return fmt::format("{}{}", Decimal{(size * 10 + each / 2) / each, 1}, "BKMG"[unit]);
    }

    void heap(const Pause& pause) {
        put("{}->{}({})", scaled_size(pause.before.used(), 0), scaled_size(pause.after.used(), 0),
            scaled_size(pause.after.committed, 0));
    }

    void spaces(const Pause& pause) {
        const Bytes region = jvm.flags.integer("G1HeapRegionSize");
        const auto size = [](Bytes bytes) { return scaled_size(bytes, 1); };
        const HeapUsage& before = pause.before;
        const HeapUsage& after = pause.after;
        put("   [Eden: {}({})->{}({}) Survivors: {}->{} Heap: {}({})->{}({})]", size(before.regions.eden * region),
            size(before.eden_capacity), size(after.regions.eden * region), size(after.eden_capacity),
            size(before.survivor_capacity), size(after.survivor_capacity), size(before.used()), size(before.committed),
            size(after.used()), size(after.committed));
    }

    void concurrent(Duration time, std::string_view name) {
        stamp(time);
        put("[GC concurrent-{}]\n", name);
    }

    void pause(Span when, const Pause& pause) override {
        const bool remark = pause.cause == "Remark";
        if (remark) concurrent(when.from, fmt::format("mark-end, {} secs", in_seconds(when.from - phase_start, 7)));
        stamp(when.from);
        if (pause.kind == Kind::full) {
            put("[Full GC ({}){} ", pause.cause, gap());
        } else if (pause.kind == Kind::phase) {
            append(remark ? "[GC remark" : "[GC cleanup ");
        } else {
            put("[GC pause ({}) ({}){}{}", pause.cause, pause.kind == Kind::mixed ? "mixed" : "young",
                pause.starts_cycle ? " (initial-mark)" : "", pause.ran_out_of_space ? " (to-space exhausted)" : "");
        }
        const bool evacuates = pause.kind == Kind::young || pause.kind == Kind::mixed;
        if (!evacuates && !remark) heap(pause);
        took(when.length());
        append("\n");
        if (evacuates) put("   [Parallel Time: {} ms, GC Workers: {}]\n", in_millis(when.length(), 1), pause.workers);
        if (pause.kind != Kind::phase) {
            spaces(pause);
            if (!evacuates) metadata(pause, ", [Perm: ");
            append("\n");
        }
        times(when.length(), pause.workers);
        if (pause.aborts_cycle) concurrent(when.to, "mark-abort");
        if (!pause.starts_cycle) return;
        for (const std::string_view name :
             {"root-region-scan-start", "root-region-scan-end, 0.0000000 secs", "mark-start"})
            concurrent(when.to, name);
        phase_start = when.to;
    }
};

}  // namespace

std::unique_ptr<Log> classic_generations(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<Generations>(scenario, out);
}

std::unique_ptr<Log> classic_g1(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<G1>(scenario, out);
}

}  // namespace jvmsim::gclog::writer
