#pragma once

#include <optional>
#include <vector>

#include "study/gclog/record.hpp"
#include "study/thinned.hpp"
#include "study/trend.hpp"

namespace jvmsim::fit {

/// Sums from the start of a log, or of a simulated run, up to some moment. Times are seconds. Objects age on a second
/// clock, `allocated`: the bytes allocated so far.
struct Totals {
    double time = 0;
    double allocated = 0;

    double scavenges = 0;
    double fulls = 0;
    double cycles = 0;
    /// The other pauses of concurrent cycles.
    double phases = 0;
    double for_metadata = 0;
    double for_code = 0;
    double for_humongous = 0;
    double scavenge_time = 0;
    double full_time = 0;
    double phase_time = 0;

    /// Young pauses that show sizes and collect nothing old. The sums below are over those.
    double measured = 0;
    double measured_time = 0;
    double measured_at = 0;
    double eden = 0;
    double survivors = 0;
    double promoted = 0;
    /// The age of the oldest object in the young generation, before and after the pause.
    double age_before = 0;
    double age_after = 0;
    /// Humongous objects that were freed by the next young pause.
    double humongous = 0;

    double floors = 0;
    double floor_sum = 0;

    [[nodiscard]] double pause_time() const { return scavenge_time + full_time + phase_time; }
    [[nodiscard]] double collections() const { return scavenges + fulls + cycles; }
};

/// What stayed in the heap when the old generation had been collected.
struct Floor {
    double time;
    double allocated;
    double used;
    /// After a Full GC. A concurrent cycle leaves some garbage.
    bool exact;
};

/// Class metadata at a collection.
struct ClassSample {
    double time = 0;
    double used = 0;
    /// Freed so far.
    double freed = 0;
    /// Zero where the log does not tell.
    double class_space = 0;
    double committed = 0;
};

/// Events of one kind.
struct Occasions {
    double count = 0;
    double first = 0;
    double last = 0;
    Thinned<Point, 64> counts{};

    void add(double time) {
        counts.add({time, count});
        if (count++ == 0) first = time;
        last = time;
    }
};

/// The least and the most of a size.
struct Extent {
    Bytes first = 0;
    Bytes least = 0;
    Bytes most = 0;

    void add(Bytes size) {
        if (size <= 0) return;
        if (first == 0) first = least = size;
        least = std::min(least, size);
        most = std::max(most, size);
    }
    [[nodiscard]] bool constant() const { return most <= scaled(least, 1.01); }
};

/// One JVM's collections, condensed to a fixed size.
struct History {
    gclog::JvmFacts jvm;
    Totals totals;
    Thinned<Totals, 512> earlier;
    Thinned<Floor, 128> floors;
    Thinned<ClassSample, 256> classes;
    /// Those of the samples that follow a collection that could unload classes.
    Thinned<ClassSample, 128> class_floors;
    ClassSample last_classes;
    /// The tenuring distribution: the sum of each age's bytes, and how many tables could show that age.
    std::array<double, 16> age_bytes{};
    std::array<double, 16> age_tables{};
    /// Young pauses tell the young generation's size apart from the heap's.
    bool shows_survivors = false;

    /// By System.gc() or a tool.
    Occasions requests;
    bool requests_are_concurrent = false;
    Occasions code_collections;
    /// When the high-water mark started a Full GC or a cycle, and the first few such times.
    Occasions thresholds;
    std::vector<double> first_thresholds;
    /// The most class metadata at a collection that cleared soft references to make room for more.
    Bytes metaspace_limit = 0;

    Extent heap_capacity, young_capacity, permgen_capacity;
    /// The largest share of the young generation's capacity that was allocated between two pauses.
    double eden_share = 0;
    /// How full the old generation was at CMS's initial marks, in thousandths.
    Extent marking_occupancy;
    Bytes first_old = 0;
    Bytes last_used = 0;

    /// From the start on, with the present totals last.
    [[nodiscard]] std::vector<Totals> all_totals() const;
};

/// Writes the History of a log's records. Of several starts of the JVM, it keeps the one with the most collections.
class Historian final : public gclog::RecordSink {
public:
    void on(const gclog::Record& record, Bytes allocated) override;
    void on_end(const gclog::JvmFacts& jvm) override;

    [[nodiscard]] History& history() { return longest_; }

private:
    void count(const gclog::Record& record);
    void measure_scavenge(const gclog::Record& record);
    void watch_floor(const gclog::Record& record);
    void add_floor(const Floor& floor);
    void sample_classes(const gclog::Record& record);

    /// What is remembered from one record to the next.
    struct Recent {
        gclog::Change heap{};
        Bytes young = gclog::untold;
        Bytes humongous = 0;
        /// Where the allocation clock stood at the last collection, and at the birth of the oldest young object.
        double collected_at = 0;
        double oldest_young = 0;
        bool old_was_swept = false;
        bool marked = false;
        std::optional<Floor> lowest{};
        bool may_have_unloaded = false;
        double classes_at = 0;
        double class_rate = 0;
    };

    History now_, longest_;
    Recent recent_;
    Duration start_{};
};

}  // namespace jvmsim::fit
