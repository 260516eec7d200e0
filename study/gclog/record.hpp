#pragma once

#include <array>
#include <optional>
#include <string>

#include "models/events.hpp"
#include "models/flags/collector_kind.hpp"
#include "models/scenario.hpp"

namespace jvmsim::gclog {

/// A size, a count or a time that the log does not give.
inline constexpr Count untold = -1;

/// "before->after(capacity)".
struct Change {
    Bytes before = untold;
    Bytes after = untold;
    Bytes capacity = untold;

    [[nodiscard]] bool told() const { return before != untold && after != untold; }
};

/// A line's time stamps.
struct Stamp {
    Count uptime_us = untold;
    /// Since 1970, or since any other moment that holds for the whole log.
    Count clock_us = untold;

    [[nodiscard]] bool told() const { return uptime_us != untold || clock_us != untold; }
};

/// What a log says about one collection, pause or stall, in either format.
struct Record {
    /// `reclaim`: a concurrent cycle has freed memory. It takes no time.
    enum class Kind : std::uint8_t { young, mixed, full, phase, reclaim, stall };

    Kind kind = Kind::young;
    bool starts_cycle = false;
    bool ran_out_of_space = false;
    bool aborts_cycle = false;
    /// The log nests this and the record before it in one pause.
    bool continues_pause = false;
    /// Static text; empty if the log gives none. For a phase, its name.
    std::string_view cause{};
    Count id = untold;
    /// On the clock of the events, which a Narrator sets.
    Duration start{};
    Duration length{};

    Change heap{};
    Change young{};
    Change old{};
    /// G1's alone. Those in regions become bytes once the region size is known.
    Change eden{};
    Change survivors{};
    Change humongous{};
    bool in_regions = false;
    /// Bytes used, and for PermGen its capacity.
    Change metaspace{};
    Change metaspace_committed{};
    Change class_space{};
    /// ZGC frees and allocates at once, so `heap` does not show these.
    Bytes reclaimed = untold;
    Bytes live = untold;

    /// Bytes in the survivor space by age, from 1, if `tenuring_threshold` is told and the collector keeps the table.
    std::array<Bytes, 16> ages{};
    Count tenuring_threshold = untold;

    /// Of `young.after`, the estimate of what is unused ends of the workers' copy buffers and of regions.
    Bytes survivor_waste = 0;

    [[nodiscard]] bool is_pause() const { return kind <= Kind::phase; }
    [[nodiscard]] bool is_scavenge() const { return kind == Kind::young || kind == Kind::mixed; }
};

/// The heap as PrintHeapAtGC and the summary at exit print it. `after` is what is in use.
struct Picture {
    Change heap{};
    Change young{};
    Change old{};
    Bytes metaspace = untold;
    Bytes metaspace_committed = untold;
    Bytes class_space = untold;
};

/// What a log says about one start of a JVM, apart from its collections.
struct JvmFacts {
    bool unified = false;
    std::optional<JdkVersion> jdk;
    /// The releases that write a log like this one.
    int earliest_jdk = 0;
    int latest_jdk = 99;
    std::optional<CollectorKind> collector;
    /// ZGC or Shenandoah in generational mode.
    bool generational = false;
    /// Parallel with the one-thread PSOldGen, or Serial with ParNew.
    bool serial_old = false;
    bool par_new = false;
    /// The header's "CommandLine flags".
    std::string flags;
    Count cpus = untold;
    Count workers = untold;
    Count concurrent_workers = untold;
    Bytes memory = untold;
    Bytes least_heap = untold;
    Bytes initial_heap = untold;
    Bytes most_heap = untold;
    Bytes region = untold;
    /// The address ranges of the generations, from a picture of the heap.
    Bytes most_young = untold;
    Bytes most_old = untold;
    Bytes survivor_space = untold;
    /// The first that the log shows: half of a survivor space, unless TargetSurvivorRatio is set.
    Bytes desired_survivors = untold;
    Count most_tenuring_threshold = untold;
    /// The CPU time and the real time of young pauses, whose ratio tells how many threads ran.
    double pause_cpu_s = 0;
    double pause_real_s = 0;

    /// The log begins with the JVM's start.
    bool from_start = false;
    /// The JVM's uptime where the log begins, if it begins later and has uptimes.
    Duration first_uptime{};
    bool timed = false;
    /// On the clock of the events.
    Span span;
    std::optional<Picture> at_exit;
    std::optional<Outcome> error;

    void between_jdks(int earliest, int latest) {
        earliest_jdk = std::max(earliest_jdk, earliest);
        latest_jdk = std::min(latest_jdk, latest);
    }
};

/// Hears the records of a log, for those who need more than its events.
class RecordSink {
public:
    virtual ~RecordSink() = default;
    /// `allocated` is the total since this JVM's part of the log began.
    virtual void on(const Record& record, Bytes allocated) = 0;
    virtual void on_end(const JvmFacts& jvm) = 0;
};

}  // namespace jvmsim::gclog
