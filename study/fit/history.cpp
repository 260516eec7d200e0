#include "study/fit/history.hpp"

#include <algorithm>

namespace jvmsim::fit {
namespace {

using gclog::Record;
using gclog::untold;
using Kind = Record::Kind;

bool is_request(const Record& record) {
    const std::string_view cause = record.cause;
    if (!cause.empty()) {
        return cause == cause::system_gc || cause.starts_with("Heap ") || cause.starts_with("Diagnostic") ||
               cause.starts_with("Jvmti");
    }
    // A log without causes: nothing else compacts a half-empty heap.
    const gclog::Change& space = record.old.told() ? record.old : record.heap;
    return record.kind == Kind::full && !record.continues_pause && !record.aborts_cycle &&
           space.before < space.capacity / 2;
}

}  // namespace

std::vector<Totals> History::all_totals() const {
    std::vector<Totals> all{Totals{}};
    all.insert(all.end(), earlier.samples().begin(), earlier.samples().end());
    all.push_back(totals);
    return all;
}

void Historian::on(const Record& record, Bytes allocated) {
    Totals& totals = now_.totals;
    totals.time = seconds(record.start - start_);
    totals.allocated = real(allocated);
    count(record);
    if (record.kind == Kind::young && record.heap.told()) measure_scavenge(record);
    watch_floor(record);
    if (record.metaspace.told()) sample_classes(record);
    if (!record.heap.told()) return;

    now_.heap_capacity.add(record.heap.capacity);
    if (record.kind == Kind::phase && record.starts_cycle && record.old.capacity > 0)
        now_.marking_occupancy.add(scaled(1000, ratio(record.old.before, record.old.capacity)));
    // CMS's own pauses free nothing, and show only what is in use.
    if (record.kind == Kind::phase && record.heap.before == record.heap.after) return;
    if (!recent_.heap.told())
        now_.first_old = record.young.told() ? record.heap.before - record.young.before : record.heap.after;
    now_.last_used = record.heap.after;
    recent_.heap = record.heap;
    if (record.kind == Kind::phase) {
        recent_.old_was_swept = true;
        return;
    }
    recent_.young = record.kind == Kind::full ? std::max<Bytes>(record.young.after, 0) : record.young.after;
    recent_.humongous = std::max<Bytes>(record.humongous.after, 0);
    recent_.collected_at = totals.allocated;
    recent_.old_was_swept = false;
    if (record.kind == Kind::full) recent_.oldest_young = totals.allocated;
    now_.earlier.add(totals);
}

void Historian::count(const Record& record) {
    Totals& totals = now_.totals;
    const double length = seconds(record.length);
    if (record.is_scavenge()) {
        ++totals.scavenges;
        totals.scavenge_time += length;
    } else if (record.kind == Kind::full) {
        ++totals.fulls;
        totals.full_time += length;
    } else if (record.kind == Kind::phase) {
        ++totals.phases;
        totals.phase_time += length;
    } else {
        recent_.old_was_swept = true;
    }
    if (record.starts_cycle) ++totals.cycles;
    const std::string_view cause = record.cause;
    if (cause == cause::allocation || cause == cause::evacuation) return;
    if (cause == cause::humongous) ++totals.for_humongous;
    const bool for_metadata = cause == cause::metadata || cause == cause::permgen;
    if (for_metadata) ++totals.for_metadata;
    // Parallel scavenges before a Full GC, under the same cause.
    if (record.kind != Kind::full && record.kind != Kind::reclaim && !record.starts_cycle) return;
    if (for_metadata) {
        now_.thresholds.add(totals.time);
        if (now_.first_thresholds.size() < 8) now_.first_thresholds.push_back(totals.time);
    } else if (cause.starts_with("CodeCache")) {
        ++totals.for_code;
        now_.code_collections.add(totals.time);
    } else if (cause.starts_with("Last ditch") || cause.starts_with("Metadata GC Clear")) {
        now_.metaspace_limit =
            std::max({now_.metaspace_limit, record.metaspace.before, record.metaspace_committed.before});
    } else if (is_request(record)) {
        now_.requests.add(totals.time);
        if (record.starts_cycle) now_.requests_are_concurrent = true;
    }
}

void Historian::measure_scavenge(const Record& record) {
    Totals& totals = now_.totals;
    const double eden = totals.allocated - recent_.collected_at;
    if (eden <= 0 || record.ran_out_of_space) return;
    double survivors = 0;
    double promoted = real(record.heap.after - std::max<Bytes>(recent_.heap.after, 0));
    if (record.young.told()) {
        now_.shows_survivors = true;
        now_.young_capacity.add(record.young.capacity);
        if (recent_.young != untold && !record.eden.told())
            now_.eden_share =
                std::max(now_.eden_share, ratio(record.young.before - recent_.young, record.young.capacity));
        survivors = real(record.young.after);
        const double in_pause = real(record.heap.after - record.heap.before + record.young.before - record.young.after);
        // Between pauses, objects that are too large for eden reach the old generation, and a sweep frees some.
        promoted = recent_.old_was_swept || recent_.young == untold
                       ? in_pause
                       : std::max(promoted - survivors + real(recent_.young), in_pause);
        totals.humongous += record.humongous.told() ? real(record.humongous.before - record.humongous.after)
                            : record.eden.told()    ? std::max(-in_pause, 0.0)
                                                    : 0;
        survivors -= real(record.survivor_waste);
    } else if (recent_.old_was_swept) {
        return;
    }
    // If survival did not fall with age, what stays young and what leaves would be in the ratio of their ages. The
    // tenuring threshold bounds that.
    const auto oldest = std::ranges::find_if(record.ages.rbegin(), record.ages.rend(), [](Bytes b) { return b > 0; });
    const auto ages = static_cast<std::size_t>(record.ages.rend() - oldest);
    const Count threshold = ages > 0                              ? static_cast<Count>(ages)
                            : record.tenuring_threshold != untold ? record.tenuring_threshold
                                                                  : 15;
    const double before = totals.allocated - recent_.oldest_young;
    const double staying = survivors > 0 ? survivors / (survivors + std::max(promoted, 0.0)) : 0;
    const double after = std::min(before * staying, real(threshold) * eden);
    recent_.oldest_young = totals.allocated - after;
    for (std::size_t age = 1; age <= std::min(ages, now_.age_bytes.size() - 1); ++age) {
        now_.age_bytes[age] += real(record.ages[age - 1]);
        ++now_.age_tables[age];
    }
    ++totals.measured;
    totals.measured_time += seconds(record.length);
    totals.measured_at += totals.allocated;
    totals.eden += eden;
    totals.survivors += survivors;
    totals.promoted += promoted;
    totals.age_before += before;
    totals.age_after += after;
}

void Historian::add_floor(const Floor& floor) {
    now_.floors.add(floor);
    ++now_.totals.floors;
    now_.totals.floor_sum += floor.used;
}

/// What a concurrent cycle frees shows only later: after its sweep, or its last mixed collection.
void Historian::watch_floor(const Record& record) {
    const Floor here{now_.totals.time, now_.totals.allocated, real(record.heap.after), record.kind == Kind::full};
    if (record.kind == Kind::reclaim && record.live > 0) {
        recent_.marked = false;
        return add_floor({here.time, here.allocated, real(record.live), true});
    }
    if (record.kind == Kind::phase && !record.starts_cycle) recent_.marked = recent_.may_have_unloaded = true;
    const bool sees_old = record.kind != Kind::phase && record.heap.told();
    if (recent_.marked && sees_old && (!recent_.lowest || here.used < recent_.lowest->used)) recent_.lowest = here;
    if (here.exact && sees_old) recent_.lowest = here;
    if (!here.exact && !record.starts_cycle) return;
    if (recent_.lowest) add_floor(*recent_.lowest);
    recent_.lowest.reset();
    recent_.marked = false;
}

void Historian::sample_classes(const Record& record) {
    ClassSample& sample = now_.last_classes;
    const double growth = real(record.metaspace.before) - sample.used;
    const double allocated = now_.totals.allocated - recent_.classes_at;
    const bool first = now_.classes.seen() == 0;
    if (growth < 0 || (recent_.may_have_unloaded && sample.freed > 0)) {
        // A concurrent cycle has freed some unseen, while loading went on as before.
        sample.freed += std::max(std::min(recent_.class_rate * allocated, sample.used) - growth, 0.0);
    } else if (!first && allocated > 0) {
        recent_.class_rate = growth / allocated;
    }
    now_.permgen_capacity.add(record.metaspace.capacity);
    sample = {now_.totals.time, real(record.metaspace.before), sample.freed,

              real(std::max<Bytes>(record.class_space.before, 0)),
              real(std::max<Bytes>(record.metaspace_committed.before, 0))};
    now_.classes.add(sample);
    sample.used = real(record.metaspace.after);
    sample.freed += real(std::max<Bytes>(record.metaspace.before - record.metaspace.after, 0));
    sample.class_space = real(std::max<Bytes>(record.class_space.after, 0));
    if (record.kind == Kind::full || recent_.may_have_unloaded || growth < 0) now_.class_floors.add(sample);
    recent_.may_have_unloaded = false;
    recent_.classes_at = now_.totals.allocated;
}

void Historian::on_end(const gclog::JvmFacts& jvm) {
    // A cycle that the log's end cuts short has not shown what it frees.
    if (recent_.lowest && recent_.lowest->used < real(now_.last_used) * 0.95) add_floor(*recent_.lowest);
    now_.jvm = jvm;
    now_.totals.time = seconds(jvm.span.length());
    if (now_.totals.collections() >= longest_.totals.collections()) longest_ = std::move(now_);
    now_ = {};
    recent_ = {};
    start_ = jvm.span.to;
}

}  // namespace jvmsim::fit
