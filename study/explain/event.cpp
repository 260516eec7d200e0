#include "study/explain/event.hpp"

#include <fmt/format.h>

#include <array>

#include "models/heap/free_ratio.hpp"
#include "sim/overloaded.hpp"
#include "study/explain/pause.hpp"
#include "study/quantities.hpp"
#include "study/story.hpp"

namespace jvmsim {
namespace {

/// "124 MB / (1 - 40%) = 207 MB", and the flag that bounds it, if one does.
struct Target {
    Bytes size;
    std::string text;
};

Target target_of(Bytes committed, double free_share, const FlagValues& flags) {
    const Bytes free = capacity_with_free(committed, free_share);
    const Bytes size = std::max(flags.integer("MetaspaceSize"), std::min(free, flags.integer("MaxMetaspaceSize")));
    std::string text =
        fmt::format("{} / (1 - {:.0f}%) = {}", format_size(committed), 100 * free_share, format_size(free));
    if (size != free)
        text +=
            fmt::format(", which {} makes {}", size < free ? "MaxMetaspaceSize" : "MetaspaceSize", format_size(size));
    return {size, text};
}

std::string why_moved(const MarkMoved& move, const Launch* jvm) {
    std::string moved =
        fmt::format("The high-water mark {} from {} to {}, with {} committed.", move.to > move.from ? "rose" : "fell",
                    format_size(move.from), format_size(move.to), format_size(move.committed));
    if (jvm == nullptr) return moved;
    const FlagValues& flags = jvm->flags;
    if (move.rule == MarkMoved::Rule::expanded) {
        return fmt::format(
            "{} A class did not fit below the mark, and {}. So the mark steps up by {}: a small request gets "
            "MinMetaspaceExpansion ({}), a larger one MaxMetaspaceExpansion ({}), and one beyond that its own size "
            "more.",
            moved,
            jvm->collector == CollectorKind::serial || jvm->collector == CollectorKind::parallel
                ? "a collection made no room"
                : "the thread cannot wait for a collection to make room",
            format_size(move.to - move.from), format_size(flags.integer("MinMetaspaceExpansion")),
            format_size(flags.integer("MaxMetaspaceExpansion")));
    }
    if (move.rule == MarkMoved::Rule::too_little_free) {
        return fmt::format(
            "{} After a collection, at least MinMetaspaceFreeRatio of the mark must be free: {}. The rule follows "
            "committed bytes, not used ones.",
            moved, target_of(move.committed, flags.share("MinMetaspaceFreeRatio"), flags).text);
    }
    const Target most = target_of(move.committed, flags.share("MaxMetaspaceFreeRatio"), flags);
    return fmt::format(
        "{} After a collection, at most MaxMetaspaceFreeRatio of the mark may be free: {}. It gives up 0, 10, 40 and "
        "then 100% of the excess on consecutive collections; this time {:.0f}% of {}.",
        moved, most.text, 100 * ratio(move.from - move.to, move.from - most.size), format_size(move.from - most.size));
}

std::string why_failed(const OutOfMemory& error, const Launch* jvm) {
    const auto limit = [&](Flag flag) {
        const std::string_view name = flag_table[flag.row].name;
        return jvm != nullptr ? fmt::format("{} ({})", name, format_size(jvm->flags.integer(flag))) : std::string(name);
    };
    const std::string classes = fmt::format("{} was committed, and {} of that used",
                                            format_size(error.metaspace.committed), format_size(error.metaspace.used));
    if (error.holder == "the baseline") {
        const bool in_heap = error.error == Outcome::oom_heap;
        return fmt::format("The JVM fails as it starts: the baseline's {} of {} does not fit.",
                           format_size(in_heap ? error.heap.used() : error.metaspace.used),
                           in_heap ? "live objects" : "class metadata");
    }
    std::string text;
    switch (error.error) {
        case Outcome::oom_gc_overhead:
            text = fmt::format(
                "Five Full GCs in a row found over GCTimeLimit of the time spent collecting, and under GCHeapFreeLimit "
                "of the heap free: {} of {} was live.",
                format_size(error.heap.used()), limit("MaxHeapSize"));
            break;
        case Outcome::oom_metaspace:
            text = fmt::format(
                "Even after a collection that cleared soft references, a class did not fit under {}: {}. The cap "
                "counts committed bytes.",
                limit("MaxMetaspaceSize"), classes);
            break;
        case Outcome::oom_class_space:
            text = fmt::format(
                "Even after a collection that cleared soft references, a class structure did not fit in {}, of which "
                "{} was used.",
                limit("CompressedClassSpaceSize"), format_size(error.metaspace.class_space_used));
            break;
        case Outcome::oom_permgen:
            text =
                fmt::format("Even after a collection that cleared soft references, a class did not fit under {}: {}.",
                            limit("MaxPermSize"), classes);
            break;
        default:
            text = fmt::format(
                "Even after a collection that cleared soft references, an object did not fit under {}: {} was still in "
                "use.",
                limit("MaxHeapSize"), format_size(error.heap.used()));
    }
    return error.holder.empty() ? text : fmt::format("{} Held by: {}.", text, error.holder);
}

std::string why_blocked(Span when, const ThreadsBlocked& blocked) {
    return fmt::format(
        "Loader \"{}\" {}. A thread that searches it for a class holds that lock until the search ends, and a miss "
        "reads every jar. Up to {} waited for it during these {}, for {} of thread time.",
        blocked.loader,
        blocked.lock_per_name ? "is parallel capable, so it has a lock for each class name"
                              : "is not parallel capable, so it has one lock for all names",
        format_count(blocked.peak, "thread", "threads"), format_time(when.length()), format_time(blocked.thread_time));
}

}  // namespace

std::string explain(Span when, const Event& event, const Launch* jvm) {
    return std::visit(
        Overloaded{
            [&](const Pause& pause) { return why_paused(pause, jvm) + " " + what_it_did(when.length(), pause, jvm); },
            [&](const MarkMoved& move) { return why_moved(move, jvm); },
            [&](const OutOfMemory& error) { return why_failed(error, jvm); },
            [&](const AllocationStall&) {
                return fmt::format(
                    "Memory ran out before the concurrent cycle had freed any, so threads that allocate waited {} for "
                    "it. It is no pause, and no figure for pauses counts it.",
                    format_time(when.length()));
            },
            [&](const ThreadsBlocked& blocked) { return why_blocked(when, blocked); },
            [](const ClassesUnloaded& unloaded) {
                return fmt::format(
                    "A class goes only with its loader, once no root reaches that loader or any of its classes or "
                    "objects. A collection that unloads classes found that of {}, and left {} of metadata in use.",
                    format_count(unloaded.classes, "class", "classes"), format_size(unloaded.metaspace.used));
            },
            [](const RunEnded& ended) {
                if (ended.holder.empty()) return std::string();
                return fmt::format(
                    "No collection can unload a class while a root reaches its loader. Of the {} at the end, the "
                    "largest share is held by: {}.",
                    format_count(ended.metaspace.classes, "class", "classes"), ended.holder);
            },
            [](const auto&) { return std::string(); },
        },
        event);
}

std::string headline(const Event& event) {
    static constexpr std::array<std::string_view, 3> kinds{"Young collection", "Mixed collection", "Full GC"};
    static constexpr std::array<std::string_view, 3> moves{
        "Mark raised to fit a class", "Mark raised after a collection", "Mark lowered after a collection"};
    return std::visit(Overloaded{
                          [](const Pause& pause) {
                              if (pause.kind != Pause::Kind::phase) {
                                  return fmt::format("{} ({}){}", kinds[static_cast<std::size_t>(pause.kind)],
                                                     pause.cause, pause.starts_cycle ? " that starts marking" : "");
                              }
                              if (!pause.starts_cycle || pause.trigger.empty()) return std::string(pause.cause);
                              return fmt::format("{} ({})", pause.minor ? "Minor cycle" : "Cycle", pause.trigger);
                          },
                          [](const MarkMoved& move) { return std::string(moves[static_cast<std::size_t>(move.rule)]); },
                          [](const OutOfMemory& error) { return std::string(error_message(error.error)); },
                          [](const AllocationStall&) { return std::string("Allocation stall"); },
                          [](const auto&) { return std::string(); },
                      },
                      event);
}

}  // namespace jvmsim
