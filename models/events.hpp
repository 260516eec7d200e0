#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "sim/histogram.hpp"
#include "sim/units.hpp"

namespace jvmsim {

// Names in events point into the scenario or into static text, so they last as long as the scenario does.

enum class Outcome : std::uint8_t {
    completed,
    oom_heap,
    oom_gc_overhead,
    oom_metaspace,
    oom_class_space,
    oom_permgen,
    container_killed,
    vm_refused,
};

/// Causes, as HotSpot logs them. Those that differ by release are in the JDK's profile.
namespace cause {
inline constexpr std::string_view allocation = "Allocation Failure";
inline constexpr std::string_view evacuation = "G1 Evacuation Pause";
inline constexpr std::string_view humongous = "G1 Humongous Allocation";
inline constexpr std::string_view preventive = "G1 Preventive Collection";
inline constexpr std::string_view metadata = "Metadata GC Threshold";
inline constexpr std::string_view permgen = "Permanent Generation Full";
inline constexpr std::string_view code_cache = "CodeCache GC Threshold";
inline constexpr std::string_view system_gc = "System.gc()";
}  // namespace cause

struct HeapUsage {
    Bytes young = 0;
    Bytes old = 0;
    Bytes committed = 0;
    /// How far the young generation may grow before it is collected.
    Bytes young_capacity = 0;
    /// The part of `young` that is not in eden, and the sizes of eden and of the survivor space in use.
    Bytes survivors = 0;
    Bytes eden_capacity = 0;
    Bytes survivor_capacity = 0;
    /// G1's, in use.
    struct Regions {
        int eden = 0;
        int survivor = 0;
        int old = 0;
        int humongous = 0;
    } regions{};

    [[nodiscard]] Bytes used() const { return young + old; }
};

/// Class space is included in `used`, `committed` and `reserved`.
struct MetaspaceUsage {
    Count classes = 0;
    Bytes used = 0;
    Bytes committed = 0;
    Bytes reserved = 0;
    Bytes high_water_mark = 0;
    Bytes class_space_used = 0;
    Bytes class_space_committed = 0;
};

struct RunStarted {
    HeapUsage heap;
    MetaspaceUsage metaspace;
};

/// The test that made a collector act, where the logged cause does not tell. A real log has none.
struct Reason {
    /// Each names its `value` and its `limit`.
    enum class Rule : std::uint8_t {
        none,
        /// The expected promotion; the room in old.
        promotion_at_risk,
        promotion_failed,
        /// Old's capacity after the scavenge; before it.
        old_grew,
        /// The object's size.
        no_room,
        /// What is in use; the threshold.
        occupancy,
        /// The same, for CMS's guess before it has timed a cycle.
        first_cycle,
        /// The nanoseconds that a cycle needs; those until old is full.
        race,
        expanded,
        metadata,
        explicit_request,
    };

    Rule rule = Rule::none;
    Count value = 0;
    Count limit = 0;
};

struct Pause {
    /// `phase` is any other pause of a concurrent cycle: initial mark, remark, cleanup.
    enum class Kind : std::uint8_t { young, mixed, full, phase };

    Kind kind = Kind::young;
    /// For a phase, its name.
    std::string_view cause;
    bool starts_cycle = false;
    /// Promotion failed, or to-space was exhausted.
    bool ran_out_of_space = false;
    /// A concurrent cycle was abandoned for this collection.
    bool aborts_cycle = false;
    int workers = 1;
    Bytes promoted = 0;
    HeapUsage before{};
    HeapUsage after{};
    MetaspaceUsage metaspace{};
    MetaspaceUsage metaspace_before{};
    Reason reason{};
    /// Of a scavenge: the age at which it promoted, and whether younger objects went too for want of survivor space.
    Count tenuring_threshold = 0;
    bool survivors_overflowed = false;
    bool clears_soft_references = false;
    /// G1's last young pause before the mixed ones.
    bool prepares_mixed = false;
    /// ZGC and Shenandoah: whether the cycle leaves old alone, and what started it.
    bool minor = false;
    std::string_view trigger{};
};

/// A cycle enters a phase that no pause marks. `undo`: G1 finds that the marking it began is not needed.
struct PhaseBegan {
    enum class Phase : std::uint8_t { preclean, abortable_preclean, undo };

    Phase phase;
};

struct CycleEnded {
    /// Empty where the log names causes on pauses, not on cycles.
    std::string_view cause;
    HeapUsage heap;
};

/// Threads waited for a concurrent collector to free memory.
struct AllocationStall {};

struct ClassesLoaded {
    enum class Kind : std::uint8_t { defined, accessor, constructor_accessor, reflection_support };

    Kind kind;
    /// The class shape or the method group.
    std::string_view origin;
    Count classes;
    MetaspaceUsage metaspace;
};

/// Also sent, with no classes, when memory is taken or given back without a class.
struct ClassesUnloaded {
    Count classes;
    MetaspaceUsage metaspace;
};

struct MarkMoved {
    /// `expanded`: to fit an allocation. The others follow a collection and keep the free ratios.
    enum class Rule : std::uint8_t { expanded, too_little_free, too_much_free };

    Rule rule;
    Bytes from;
    Bytes to;
    Bytes committed;
};

struct ReflectiveCalls {
    Count calls;
};

/// Methods of a group have been called often enough to get a class of their own.
struct MethodsInflated {
    std::string_view group;
    Count methods;
    /// Extra accessors, from threads that raced to make the same one.
    Count duplicates;
    /// Which call of each method made it, from 1.
    Count call;
};

struct SoftReferencesCleared {
    std::string_view group;
    Count accessors;
    /// How long a reference could stay unused; zero when all were cleared.
    Duration allowed_idle;
};

/// A pin has let go of loaders or of allocations: by a `release` step, or because it is soft and a collection cleared
/// it.
struct PinReleased {
    std::string_view pin;
    Count entries;
    bool by_collection;
};

struct LoaderMisses {
    std::string_view loader;
    Count misses;
    /// By log4j, for an accessor's frame. Otherwise by the application itself.
    bool for_stack_frame = true;
};

/// A search found a loader's jars closed.
struct JarsOpened {
    std::string_view loader;
    Count jars;
};

/// Over the event's span, threads waited for a loader's lock.
struct ThreadsBlocked {
    std::string_view loader;
    bool lock_per_name;
    Duration thread_time;
    Count peak;
};

/// One iteration has ended.
struct IterationFinished {
    Duration latency;
};

/// Many have. Their latency is `service`, times `stretch`, plus a wait that changes evenly over the event's span.
struct IterationsFinished {
    Count iterations = 0;
    /// Valid until RunEnded has been delivered.
    const Histogram* service = nullptr;
    double stretch = 1;
    Duration first_wait{};
    Duration last_wait{};
};

struct IterationsFailed {
    Count iterations;
};

/// They waited too long for a thread, and never ran.
struct IterationsTimedOut {
    std::string_view activity;
    Count iterations;
};

/// The resident memory of the whole process. Sent when it has changed noticeably.
struct ProcessSize {
    Bytes heap = 0;
    Bytes metaspace = 0;
    Bytes stacks = 0;
    Bytes code_cache = 0;
    /// The collector's tables, symbols, the JVM itself, and the application's own native memory.
    Bytes other = 0;
    Count threads = 0;
    /// The container's. Beyond it, the process is killed.
    Bytes limit = unlimited;

    [[nodiscard]] Bytes total() const { return heap + metaspace + stacks + code_cache + other; }
};

struct CpuUsed {
    Duration time;
};

struct OutOfMemory {
    Outcome error;
    /// The path from a root to what fills the memory.
    std::string holder;
    HeapUsage heap;
    MetaspaceUsage metaspace;
};

struct RunEnded {
    Outcome outcome;
    /// On the heap, since time 0.
    Bytes allocated;
    HeapUsage heap;
    MetaspaceUsage metaspace;
    /// The path from a root to the loaders with the most classes, if they have a tenth of all.
    std::string holder{};
};

using Event = std::variant<RunStarted, Pause, CycleEnded, AllocationStall, ClassesLoaded, ClassesUnloaded, MarkMoved,
                           ReflectiveCalls, MethodsInflated, SoftReferencesCleared, LoaderMisses, ThreadsBlocked,
                           IterationFinished, IterationsFinished, IterationsFailed, CpuUsed, PinReleased, JarsOpened,
                           IterationsTimedOut, ProcessSize, OutOfMemory, RunEnded, PhaseBegan>;

/// When an event happened. What it counts is spread evenly over the span.
struct Span {
    Duration from{};
    Duration to{};

    [[nodiscard]] Duration length() const { return to - from; }
    auto operator<=>(const Span&) const = default;
};

/// Listens to a run, and never changes it.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void on(Span when, const Event& event) = 0;
};

}  // namespace jvmsim
