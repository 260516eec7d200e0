#include "study/gclog/narrator.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace jvmsim::gclog {
namespace {

using Kind = Record::Kind;

/// Fifty years, so that no sum of times overflows.
constexpr Duration latest = 24h * 365 * 50;

Bytes or_zero(Bytes size) { return std::max<Bytes>(size, 0); }

HeapUsage usage_of(const Record& record, Bytes Change::* moment, Bytes committed) {
    const Bytes used = record.heap.*moment;
    const Bytes young = std::clamp<Bytes>(record.young.*moment, 0, used);
    return {.young = young,
            .old = used - young,
            .committed = std::max(record.heap.capacity == untold ? committed : record.heap.capacity, used),
            .young_capacity = or_zero(record.young.capacity)};
}

void regions_to_bytes(Record& record, JvmFacts& jvm) {
    const Count regions = or_zero(record.eden.before) + or_zero(record.survivors.before) + or_zero(record.old.before) +
                          or_zero(record.humongous.before);
    if (jvm.region == untold && regions > 0 && record.heap.told()) {
        // Regions are a power of two in size, and mostly full.
        const auto fill = static_cast<std::uint64_t>(record.heap.before / regions);
        jvm.region = std::max(static_cast<Bytes>(std::bit_ceil(fill * 9 / 10)), mib);
    }
    for (Change* change : {&record.eden, &record.survivors, &record.old, &record.humongous}) {
        for (Bytes* size : {&change->before, &change->after, &change->capacity}) {
            if (*size != untold) *size = jvm.region == untold ? untold : *size * std::min(jvm.region, gib);
        }
    }
}

/// ParNew's workers take large buffers. In logs with a table of ages, a quarter of a survivor space's use is waste.
Bytes survivor_waste_of(const Record& record, const JvmFacts& jvm) {
    const Bytes used = or_zero(record.young.after);
    if (jvm.collector == CollectorKind::g1) return std::min(used / 3, std::max(jvm.region, mib));
    if (jvm.collector != CollectorKind::cms && !jvm.par_new) return 0;
    if (record.ages[0] > 0) return or_zero(used - std::reduce(record.ages.begin(), record.ages.end()));
    // When the space overflows, the buffers are full.
    return record.heap.after - record.heap.before + record.young.before - used > used ? 0 : used / 4;
}

}  // namespace

void Narrator::begin_jvm(Stamp stamp) {
    if (records_ > 0 || jvm_.at_exit) end_jvm();
    jvm_.from_start = true;
    origin_ = {0, stamp.clock_us == untold ? untold : stamp.clock_us - std::max<Count>(stamp.uptime_us, 0)};
}

bool Narrator::is_restart(Stamp stamp) const {
    return stamp.uptime_us != untold &&
           (stamp.uptime_us < last_uptime_us_ - 1'000'000 || stamp.uptime_us < last_uptime_us_ / 2);
}

void Narrator::set_origin(const Record& first, Stamp stamp) {
    constexpr Count start_up_us = 60'000'000;
    if (heard() == 0) {
        first_stamp_ = stamp;
        first_id_ = first.id;
    }
    if (first.id != untold) {
        jvm_.from_start = first.id == 0;
    } else if (!jvm_.from_start) {
        const Bytes old = first.young.told() ? first.heap.before - first.young.before : untold;
        const bool early = stamp.uptime_us != untold && stamp.uptime_us < start_up_us;
        jvm_.from_start = old == 0 || (early && (old == untold || old < first.young.before));
    }
    origin_.uptime_us = jvm_.from_start ? 0 : stamp.uptime_us;
    if (origin_.clock_us == untold || !jvm_.from_start) origin_.clock_us = stamp.clock_us;
    jvm_.first_uptime = std::max<Count>(origin_.uptime_us, 0) * 1us;
    jvm_.span.from = metaspace_at_ = now_;
    emit({now_, now_}, RunStarted{});
}

Duration Narrator::time_of(Stamp stamp) const {
    const bool by_uptime = stamp.uptime_us != untold && origin_.uptime_us != untold;
    if (!by_uptime && (stamp.clock_us == untold || origin_.clock_us == untold)) return std::max(now_, alive_until_);
    const Count micros = by_uptime ? stamp.uptime_us - origin_.uptime_us : stamp.clock_us - origin_.clock_us;
    return std::min(jvm_.span.from + std::clamp<Count>(micros, 0, latest / 1us) * 1us, latest);
}

void Narrator::alive_at(Stamp stamp) {
    if (records_ > 0 && !is_restart(stamp)) alive_until_ = std::max(alive_until_, time_of(stamp));
}

void Narrator::complete_sizes(Record& record) {
    if (record.in_regions) regions_to_bytes(record, jvm_);
    if (record.eden.told() && record.survivors.told()) {
        record.young = {record.eden.before + record.survivors.before, record.eden.after + record.survivors.after,
                        or_zero(record.eden.capacity) + record.survivors.after};
    } else if (record.young.told() && record.old.told() && jvm_.unified) {
        // The generations are in kilobytes, and the total in whole megabytes.
        record.heap = {record.young.before + record.old.before, record.young.after + record.old.after,
                       or_zero(record.young.capacity) + or_zero(record.old.capacity)};
    } else if (!record.young.told() && record.old.told() && record.heap.told()) {
        record.young = {or_zero(record.heap.before - record.old.before), or_zero(record.heap.after - record.old.after),
                        or_zero(record.heap.capacity - record.old.capacity)};
    }
    // JDK 7 names no causes by default.
    const Bytes permgen = metaspace_.committed > 0 ? metaspace_.committed : record.metaspace.capacity;
    if (record.kind == Kind::full && record.cause.empty() && record.metaspace.capacity > 0 &&
        record.metaspace.before >= scaled(permgen, 0.995) && jvm_.collector != CollectorKind::parallel) {
        record.cause = cause::permgen;
    }
}

void Narrator::count_allocation(const Record& record) {
    if (!record.heap.told() || (record.kind == Kind::phase && jvm_.collector == CollectorKind::cms)) return;
    Bytes growth = or_zero(record.heap.before - or_zero(left_.after));
    if (record.reclaimed != untold) {
        growth = or_zero(record.heap.after + record.reclaimed - or_zero(left_.after));
    } else if (record.young.told() && left_young_ != untold && !record.eden.told()) {
        // A concurrent sweep may have shrunk the old generation meanwhile.
        growth = std::max(growth, record.young.before - left_young_);
    }
    if (left_.told() || jvm_.from_start) allocated_ = std::min(allocated_ + growth, unlimited);
    left_ = record.heap;
    left_young_ = record.young.after;
}

void Narrator::tell_metaspace(const Record& record) {
    const auto move_to = [&](Bytes Change::* moment) {
        const Bytes committed = std::max(record.metaspace_committed.*moment, record.metaspace.capacity);
        const MetaspaceUsage next{.used = record.metaspace.*moment,
                                  .committed = or_zero(committed),
                                  .class_space_used = or_zero(record.class_space.*moment)};
        const bool moved = next.used != metaspace_.used || next.committed != metaspace_.committed;
        metaspace_ = next;
        return moved;
    };
    if (move_to(&Change::before))
        emit({metaspace_at_, now_}, ClassesLoaded{ClassesLoaded::Kind::defined, "", 0, metaspace_});
    if (move_to(&Change::after)) emit({now_, now_}, ClassesUnloaded{0, metaspace_});
    metaspace_at_ = now_;
}

void Narrator::tell(Record& record, Stamp start) {
    if (records_++ == 0) set_origin(record, start);
    if (start.told()) jvm_.timed = true;
    if (record.kind == Kind::stall) {
        const Duration from = time_of(start);
        return emit({from, from + record.length}, AllocationStall{});
    }
    if (start.uptime_us != untold) last_uptime_us_ = start.uptime_us;
    if (!record.continues_pause) now_ = std::max(now_, time_of(start));
    record.start = now_;
    record.length = std::clamp(record.length, 0ns, latest - now_);
    complete_sizes(record);
    count_allocation(record);
    if (record.metaspace.told()) tell_metaspace(record);
    causes_told_ = causes_told_ || (record.is_scavenge() ? !record.cause.empty() : jvm_.unified) ||
                   record.cause == cause::metadata ||
                   (records_ == 1 && jvm_.flags.find("+PrintGCCause") != std::string::npos);

    const HeapUsage before = record.heap.told() ? usage_of(record, &Change::before, heap_.committed) : heap_;
    if (record.heap.told()) heap_ = usage_of(record, &Change::after, std::max(heap_.committed, jvm_.most_heap));
    const Span when{now_, now_ + record.length};
    if (record.is_pause()) {
        pauses_ += record.continues_pause ? 0 : 1;
        this_pause_ = record.length + (record.continues_pause ? this_pause_ : 0ns);
        longest_pause_ = std::max(longest_pause_, this_pause_);
        emit(when,
             Pause{.kind = static_cast<Pause::Kind>(record.kind),
                   .cause = record.cause,
                   .starts_cycle = record.starts_cycle,
                   .ran_out_of_space = record.ran_out_of_space,
                   .aborts_cycle = record.aborts_cycle,
                   .promoted = record.kind == Kind::young && record.young.told() ? or_zero(heap_.old - before.old) : 0,
                   .before = before,
                   .after = heap_,
                   .metaspace = metaspace_});
    } else {
        ++reclaims_;
        emit(when, CycleEnded{.cause = record.cause, .heap = heap_});
    }
    now_ = when.to;
    if (sink_ == nullptr) return;
    record.survivor_waste = survivor_waste_of(record, jvm_);
    sink_->on(record, allocated_);
}

void Narrator::out_of_memory(Outcome error) {
    if (!jvm_.error) jvm_.error = error;
    emit({now_, now_}, OutOfMemory{.error = error, .holder = "", .heap = heap_, .metaspace = metaspace_});
}

void Narrator::end_jvm() {
    if (records_ == 0) jvm_.span.from = now_;
    jvm_.span.to = now_ = std::max(now_, alive_until_);
    if (jvm_.at_exit && jvm_.at_exit->metaspace != untold) {
        const Picture& last = *jvm_.at_exit;
        tell_metaspace({.metaspace = {last.metaspace, last.metaspace},
                        .metaspace_committed = {last.metaspace_committed, last.metaspace_committed},
                        .class_space = {last.class_space, last.class_space}});
    }
    if (outcome_.value_or(Outcome::completed) == Outcome::completed)
        outcome_ = jvm_.error || !jvm_.at_exit ? jvm_.error : Outcome::completed;
    if (sink_ != nullptr) sink_->on_end(jvm_);
    ++starts_;
    untimed_ = untimed_ || (records_ > 0 && !jvm_.timed);
    all_allocated_ = std::min(all_allocated_ + allocated_, unlimited);
    if (records_ >= main_records_) {
        main_records_ = records_;
        main_ = std::move(jvm_);
    }
    jvm_ = {};
    records_ = allocated_ = 0;
    origin_ = {};
    left_ = {};
    last_uptime_us_ = left_young_ = untold;
}

void Narrator::finish() {
    end_jvm();
    emit({now_, now_}, RunEnded{outcome_.value_or(Outcome::completed), all_allocated_, heap_, metaspace_});
}

std::optional<Count> Narrator::pauses() const {
    // Without gc+phases, ZGC logs its cycles and not their pauses. A log of safepoints alone has neither.
    const bool never_collected = reclaims_ == 0 && main_.from_start;
    return pauses_ > 0 || never_collected ? std::optional(pauses_) : std::nullopt;
}

void Narrator::amend(Metrics& metrics) const {
    const Metrics all = std::exchange(metrics, Metrics{.outcome = metrics.outcome});
    const auto keep = [&](bool told, std::initializer_list<Metric> which) {
        for (const Metric metric : which) metrics.values[metric.row] = told ? all[metric] : std::nullopt;
    };
    const bool paused = pauses().has_value();
    const bool timed = !untimed_ && main_.timed;
    const bool concurrent = main_.collector == CollectorKind::zgc || main_.collector == CollectorKind::shenandoah;
    keep(timed, {"elapsed_s"});
    keep(paused, {"pause_total_s", "concurrent_cycles"});
    keep(paused || concurrent, {"young_gcs", "full_gcs"});
    keep(paused && timed, {"gc_overhead"});
    keep(causes_told_ || pauses() == 0, {"metadata_gcs"});
    keep(main_.collector == CollectorKind::zgc, {"stall_total_s"});
    keep(true, {"heap_peak_used", "heap_peak_committed", "heap_allocated", "heap_after_full_gc"});
    for (const Metric metric :
         std::array<Metric, 3>{"metaspace_peak_used", "metaspace_peak_committed", "class_space_peak_used"})
        keep(all[metric] > 0, {metric});
    if (paused) metrics.values[Metric("pause_max_s").row] = seconds(longest_pause_);
    if (!paused && reclaims_ > 0) metrics.values[Metric("concurrent_cycles").row] = real(reclaims_);
}

}  // namespace jvmsim::gclog
