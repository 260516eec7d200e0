#include "study/explain/pause.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Kind = Pause::Kind;
using Rule = Reason::Rule;

struct Saying {
    std::string_view name;
    std::string_view text;
};

/// Causes and phases whose rule has no operands.
constexpr auto sayings = std::to_array<Saying>({
    {cause::system_gc,
     "The application or a library called System.gc(). -XX:+DisableExplicitGC would ignore the call."},
    {cause::code_cache,
     "Compiled code has grown by enough since the last marking. Only a collection can remove cold code."},
    {cause::preventive,
     "G1 collects before eden is full, because the survivors that it predicts would not fit in the free regions "
     "later."},
    {"CMS Final Remark",
     "Concurrent marking is over. The remark rescans what changed meanwhile, and the whole young generation, so it is "
     "longer the fuller eden is."},
    {"Remark",
     "Concurrent marking is over. The remark finishes it, clears references, and unloads the classes whose loaders "
     "were already in old, and dead, when marking began."},
    {"Cleanup", "G1 picks the old regions that are empty enough to be worth evacuating in mixed collections."},
    {"Mark End",
     "Concurrent marking is over. This pause confirms it; references and classes are then dealt with concurrently."},
    {"Relocate",
     "The collector switches the threads' own references to the moved objects. The moving itself is concurrent."},
    {"Degenerated GC",
     "The heap filled before a concurrent cycle could free any of it, so the rest of the cycle runs with the "
     "application stopped."},
    {"GCLocker Initiated GC",
     "A collection was due while a thread was in a JNI critical section, and ran when the last such thread left."},
    {"Ergonomics", "After a scavenge, old had less room than the next one is expected to promote."},
    {"G1 Periodic Collection", "No collection had run for G1PeriodicGCInterval."},
    {"Diagnostic Command", "Someone ran jcmd GC.run."},
    {"Heap Dump Initiated GC", "Someone asked for a heap dump of live objects."},
    {"Heap Inspection Initiated GC", "Someone asked for a histogram of live objects."},
});

/// What starts a cycle of ZGC or Shenandoah.
constexpr auto triggers = std::to_array<Saying>({
    {"Warmup", "ZGC times its first three cycles, at 10%, 20% and 30% of the heap"},
    {"Proactive",
     "ZGC collects early when that costs under 1% of the throughput, once the heap has grown by a tenth or five "
     "minutes have passed"},
    {"Allocation Rate",
     "ZGC starts when the free heap would just last for a cycle at ZAllocationSpikeTolerance times the allocation "
     "rate"},
    {"High Usage", "ZGC starts when only 5% of the heap is free"},
    {"Timer", "ZGC starts a cycle every ZCollectionInterval"},
    {"Allocation Stall", "A thread found the heap full, and waits for this cycle"},
    {"Minimum free", "Shenandoah starts when less than ShenandoahMinFreeThreshold of the heap is free"},
    {"Learning",
     "Shenandoah times its first five cycles, whenever less than ShenandoahInitFreeThreshold of the heap is free"},
    {"Allocation rate", "Shenandoah starts when the free heap, less a reserve for spikes, would just last for a cycle"},
    {"Guaranteed interval", "Shenandoah starts a cycle at least every ShenandoahGuaranteedGCInterval"},
});

template <class Table>
std::string_view look_up(const Table& table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &Saying::name);
    return found == table.end() ? "" : found->text;
}

bool is(const Launch* jvm, CollectorKind collector) { return jvm != nullptr && jvm->collector == collector; }

std::string why_metadata(const Pause& pause, const Launch* jvm) {
    std::string text = "A class needed memory that Metaspace could not commit without passing ";
    if (jvm == nullptr) return text + "its high-water mark or its cap. The heap plays no part in this.";
    const MetaspaceUsage& before = pause.metaspace_before;
    const Bytes cap = jvm->flags.integer("MaxMetaspaceSize");
    const Bytes class_cap = jvm->flags.integer("CompressedClassSpaceSize");
    if (before.class_space_committed > class_cap - class_cap / 50) {
        text += fmt::format("CompressedClassSpaceSize, {}: the class space had {} committed.", format_size(class_cap),
                            format_size(before.class_space_committed));
    } else {
        const bool capped = before.high_water_mark + jvm->flags.integer("MinMetaspaceExpansion") > cap;
        text += fmt::format("{}, {}: {} was committed, and {} of that used.",
                            capped ? "MaxMetaspaceSize" : "its high-water mark",
                            format_size(capped ? cap : before.high_water_mark), format_size(before.committed),
                            format_size(before.used));
    }
    return text + fmt::format(" The heap plays no part: it held {} of {}.", format_size(pause.before.used()),
                              format_size(pause.before.committed));
}

std::string why_cycle(const Pause& pause, const Launch* jvm) {
    const auto [rule, value, limit] = pause.reason;
    if (const std::string_view rule_text = look_up(triggers, pause.trigger); !rule_text.empty()) {
        if (limit <= 0) return fmt::format("{}. The heap held {}.", rule_text, format_size(pause.before.used()));
        return fmt::format("{}. Here that meant {} in use, and the heap held {}.", rule_text, format_size(limit),
                           format_size(value));
    }
    switch (rule) {
        case Rule::occupancy:
            if (is(jvm, CollectorKind::g1)) {
                const double percent = 100 * ratio(limit, pause.before.committed);
                return fmt::format(
                    "It also starts marking, because old and humongous regions came to {}, past the threshold of {}: "
                    "{:.0f}% of the heap (InitiatingHeapOccupancyPercent={}{}).",
                    format_size(value), format_size(limit), percent,
                    jvm->flags.integer("InitiatingHeapOccupancyPercent"),
                    jvm->flags.on("G1UseAdaptiveIHOP") ? ", until G1 has timed three cycles and sets its own" : "");
            }
            return fmt::format(
                "CMS starts a cycle when old is fuller than CMSInitiatingOccupancyFraction, {:.0f}% or {}. It held {}.",
                100 * ratio(limit, pause.before.committed - pause.before.young_capacity), format_size(limit),
                format_size(value));
        case Rule::first_cycle:
            return fmt::format("Until it has timed a cycle, CMS starts one when old is half full, at {}. It held {}.",
                               format_size(limit), format_size(value));
        case Rule::race:
            return fmt::format(
                "CMS starts when old would fill before a cycle could end. At the present rate of promotion it fills in "
                "{}, and a cycle with one more scavenge takes {}.",
                format_time(Duration{limit}), format_time(Duration{value}));
        case Rule::promotion_at_risk:
            return fmt::format(
                "CMS starts a cycle when the next scavenge might not fit in old: it is expected to promote {}, and {} "
                "is free.",
                format_size(value), format_size(limit));
        case Rule::expanded: return "CMS starts a cycle after old had to grow to fit an allocation.";
        case Rule::explicit_request:
            return "System.gc() asked for a concurrent cycle, under ExplicitGCInvokesConcurrent.";
        case Rule::metadata:
            return fmt::format(
                "Metaspace reached its high-water mark. Under CMS that raises the mark and asks for a cycle, which "
                "starts when the background thread next looks. By now {} is committed, and the mark is at {}.",
                format_size(pause.metaspace.committed), format_size(pause.metaspace.high_water_mark));
        default: break;
    }
    return pause.kind == Kind::phase ? "A concurrent cycle begins: this pause marks what the roots refer to directly."
                                     : "It also starts a concurrent marking cycle.";
}

std::string why_full(const Pause& pause) {
    const auto [rule, value, limit] = pause.reason;
    if (pause.clears_soft_references) {
        return "The collection before this one did not free enough. The last resort before an OutOfMemoryError is a "
               "Full GC that also clears every soft reference.";
    }
    switch (rule) {
        case Rule::promotion_at_risk:
            return fmt::format(
                "A scavenge is safe only if old has room for what it is likely to promote, which is the recent average "
                "plus a margin, or all of young if that is less. That was {}, and old had {} free.",
                format_size(value), format_size(limit));
        case Rule::promotion_failed:
            return fmt::format(
                "The scavenge before it found no room in old for what it had to promote, with {} there. Only "
                "compacting the whole heap can undo a failed promotion.",
                format_size(pause.before.old));
        case Rule::old_grew:
            return fmt::format(
                "The scavenge before it {}, and Serial collects old whenever that happens. -Xms as large as -Xmx would "
                "keep old from growing in steps.",
                value > limit
                    ? fmt::format("made old grow by {}, to {}", format_size(value - limit), format_size(value))
                    : "filled old");
        case Rule::no_room:
            return fmt::format(
                "An object of {} still did not fit after a young collection, with {} of the heap's {} in use.",
                format_size(value), format_size(pause.before.used()), format_size(pause.before.committed));
        default: break;
    }
    const std::string_view saying = look_up(sayings, pause.cause);
    if (!saying.empty()) return std::string(saying);
    return fmt::format(
        "An allocation failed, and collecting the young generation alone could not help, with {} of the heap's {} in "
        "use.",
        format_size(pause.before.used()), format_size(pause.before.committed));
}

std::string why_young(const Pause& pause, const Launch* jvm) {
    const HeapUsage& before = pause.before;
    if (jvm == nullptr) return "Eden was full, so the next allocation had nowhere to go.";
    if (!is(jvm, CollectorKind::g1)) {
        std::string text = fmt::format("Eden had no room for the next allocation: {} of its {} was in use.",
                                       format_size(before.young - before.survivors), format_size(before.eden_capacity));
        if (pause.reason.rule == Rule::promotion_at_risk) text += " The scavenge was then declined. " + why_full(pause);
        return text;
    }
    const Bytes region = jvm->flags.integer("G1HeapRegionSize");
    const std::string eden =
        fmt::format("{} of {}", format_count(before.regions.eden, "region", "regions"), format_size(region));
    if (before.regions.eden * region < before.eden_capacity)
        return fmt::format("No free region was left for eden, which had {}.", eden);
    const bool fixed = jvm->flags.given("NewSize") && jvm->flags.given("MaxNewSize");
    return fmt::format("Eden reached its target, {}. {}", eden,
                       fixed
                           ? "The flags fix the young generation's size, so the pause goal does not steer it."
                           : fmt::format("G1 picks the largest eden whose pause it expects to fit MaxGCPauseMillis={}, "
                                         "within {}% to {}% of the heap.",
                                         jvm->flags.integer("MaxGCPauseMillis"), jvm->flags.integer("G1NewSizePercent"),
                                         jvm->flags.integer("G1MaxNewSizePercent")));
}

std::string why_humongous(const Launch* jvm) {
    return fmt::format(
        "An object larger than half a region{} gets whole regions of its own, outside eden. Before each one, G1 checks "
        "for room and whether marking is due.",
        jvm != nullptr ? fmt::format(" ({} here)", format_size(jvm->flags.integer("G1HeapRegionSize") / 2)) : "");
}

/// What the logged cause tells, for those causes that tell all. Otherwise empty.
std::string why_asked(std::string_view cause, const Pause& pause, const Launch* jvm) {
    const bool at_permgen_cap = jvm != nullptr && jvm->jdk->metadata == JdkProfile::Metadata::permgen &&
                                cause == cause::allocation && is(jvm, CollectorKind::parallel) &&
                                pause.metaspace_before.used > scaled(jvm->flags.integer("MaxPermSize"), 0.99);
    if (cause == cause::metadata) return why_metadata(pause, jvm);
    if (cause == cause::permgen || at_permgen_cap) {
        const MetaspaceUsage& before = jvm != nullptr ? pause.metaspace_before : pause.metaspace;
        return fmt::format("A class did not fit in PermGen's {}. Only a Full GC can unload classes from it.",
                           format_size(before.committed));
    }
    if (cause == "Last ditch collection" || cause == "Metadata GC Clear Soft References") {
        return why_metadata(pause, jvm) +
               " Neither a collection nor a higher mark helped, so the last resort before an OutOfMemoryError also "
               "clears every soft reference.";
    }
    if (cause == "CMS Final Remark" && pause.kind == Kind::young)
        return "CMSScavengeBeforeRemark empties eden first, so that the remark has less to scan.";
    return std::string(cause == "Ergonomics" ? "" : look_up(sayings, cause));
}

std::string promotion_of(const Pause& pause, const Launch* jvm) {
    if (pause.ran_out_of_space)
        return " It ran out of space to copy into, so some live objects stayed where they were.";
    if (jvm == nullptr) return pause.promoted > 0 ? fmt::format(" Old grew by {}.", format_size(pause.promoted)) : "";
    if (pause.reason.rule == Rule::promotion_at_risk) return "";
    const std::string stayed = fmt::format(" {} stayed in the survivor space's {}", format_size(pause.after.survivors),
                                           format_size(pause.after.survivor_capacity));
    if (pause.promoted == 0) return stayed + ", and nothing was promoted.";
    if (pause.survivors_overflowed) {
        return stayed + fmt::format(", which overflowed: {} was promoted, some of it before its time.",
                                    format_size(pause.promoted));
    }
    return stayed + fmt::format(", and {} was promoted for having reached age {}, the tenuring threshold (at most {}).",
                                format_size(pause.promoted), pause.tenuring_threshold,
                                jvm->flags.integer("MaxTenuringThreshold"));
}

}  // namespace

std::string why_paused(const Pause& pause, const Launch* jvm) {
    std::string text =
        why_asked(pause.starts_cycle && !pause.trigger.empty() ? pause.trigger : pause.cause, pause, jvm);
    const bool asked = !text.empty();
    if (pause.kind == Kind::phase) {
        if (asked) return text;
        return pause.starts_cycle
                   ? why_cycle(pause, jvm)
                   : "A concurrent cycle needs the application stopped for a moment between two of its phases.";
    }
    if (!asked && pause.kind == Kind::full) text = why_full(pause);
    if (!asked && pause.kind != Kind::full)
        text = pause.cause == cause::humongous ? why_humongous(jvm) : why_young(pause, jvm);
    if (pause.kind == Kind::mixed)
        text += " The last marking found old regions that are mostly garbage, so some of those are evacuated too.";
    if (pause.starts_cycle)
        text += " " + (asked ? "G1 starts a marking cycle with a young pause." : why_cycle(pause, jvm));
    if (pause.aborts_cycle) text += " A concurrent cycle was under way, and is abandoned.";
    return text;
}

std::string what_it_did(Duration length, const Pause& pause, const Launch* jvm) {
    std::string text = fmt::format("The pause took {}", format_time(length));
    if (format_size(pause.before.used()) != format_size(pause.after.used()))
        text += fmt::format(", and the heap went from {} to {}", format_size(pause.before.used()),
                            format_size(pause.after.used()));
    text += ".";
    if (pause.kind == Kind::young || pause.kind == Kind::mixed) return text + promotion_of(pause, jvm);
    const Count unloaded = pause.metaspace_before.classes - pause.metaspace.classes;
    if (unloaded > 0) text += fmt::format(" It unloaded {}.", format_count(unloaded, "class", "classes"));
    if (unloaded == 0 && jvm != nullptr && pause.kind == Kind::full) text += " It unloaded no class.";
    return text;
}

}  // namespace jvmsim
