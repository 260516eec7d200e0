#include "study/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/overloaded.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// Start-up raises the high-water mark by two thirds each time: from 21 MB, seven such collections reach 750 MB.
constexpr Count most_start_up_thresholds = 7;

std::string collections(Count count) { return format_count(count, "collection", "collections"); }

std::string per_time(double bytes_per_second) {
    if (bytes_per_second >= real(mib)) return format_size(whole(bytes_per_second)) + " a second";
    if (bytes_per_second * 60 >= real(mib)) return format_size(whole(bytes_per_second * 60)) + " a minute";
    return format_size(whole(bytes_per_second * 3600)) + " an hour";
}

Duration time_until(const Trend& trend, Duration now, Bytes level) {
    return from_seconds(std::max((real(level) - trend.at(seconds(now))) / trend.slope, 0.0));
}

}  // namespace

void Diagnosis::Floor::lower(Duration time, Bytes used) {
    if (used > 0 && (!lowest || real(used) < lowest->y)) lowest = {seconds(time), real(used)};
}

void Diagnosis::Floor::settle() {
    if (lowest) points.add(*lowest);
    lowest.reset();
}

std::optional<Trend> Diagnosis::Floor::rise(double least, bool at_limit) const {
    constexpr std::size_t fewest = 4;
    std::vector<Point> all = points.samples();
    if (all.size() < fewest) return std::nullopt;
    // A JVM at its limit collects over and over, and those points would hide the climb that led there.
    const double top = std::ranges::max(all, {}, &Point::y).y;
    const auto at_top = std::ranges::find_if(all, [&](const Point& point) { return point.y >= 0.99 * top; });
    if (at_limit && at_top->x >= all.front().x + 0.6 * (all.back().x - all.front().x)) all.erase(at_top + 1, all.end());
    if (all.size() < fewest) return std::nullopt;
    const double middle = (all.front().x + all.back().x) / 2;
    const auto later = std::min(std::ranges::lower_bound(all, middle, {}, &Point::x), all.end() - fewest);
    const std::span<const Point> half(later, all.end());
    const Trend trend(half);
    // Warming up levels off, and a leak does not.
    const bool goes_on = Trend(half.subspan((half.size() - 1) / 2)).slope > trend.slope / 3;
    const bool steady = trend.explained > 0.7 && trend.slope * (half.back().x - half.front().x) >= least;
    return goes_on && steady ? std::optional(trend) : std::nullopt;
}

void Diagnosis::on(Span when, const Event& event) {
    if (std::holds_alternative<IterationFinished>(event)) return;
    std::visit(Overloaded{
                   [&](const RunStarted&) { begin_jvm(); },
                   [&](const Pause& pause) { note(when, pause); },
                   [&](const CycleEnded& cycle) {
                       note_cause(when, cycle.cause, true);
                       after_cycle_ = true;
                       heap_floor_.lower(when.to, cycle.heap.young_capacity > 0 ? 0 : cycle.heap.used());
                       metaspace_floor_.lower(when.to, metaspace_used_);
                       heap_peak_ = std::max(heap_peak_, cycle.heap.committed);
                       end_ = when.to;
                       // Without pauses, nothing else ends a cycle.
                       if (!cycle.cause.empty()) heap_floor_.settle(), metaspace_floor_.settle();
                   },
                   [&](const AllocationStall&) {
                       ++stalls_.count;
                       stalls_.paused += std::min(when.length(), never - stalls_.paused);
                   },
                   [&](const ClassesLoaded& loaded) { note(loaded.metaspace); },
                   [&](const ClassesUnloaded& unloaded) { note(unloaded.metaspace); },
                   [&](const OutOfMemory& error) { error_ = error_.value_or(error.error); },
                   [&](const RunEnded&) {
                       end_ = when.to;
                       begin_jvm();
                   },
                   [](const auto&) {},
               },
               event);
}

void Diagnosis::begin_jvm() {
    ++starts_;
    heap_floor_.settle();
    metaspace_floor_.settle();
    if (heap_floor_.points.seen() >= earlier_heap_floor_.points.seen()) {
        earlier_heap_floor_ = std::move(heap_floor_);
        earlier_metaspace_floor_ = std::move(metaspace_floor_);
        earlier_end_ = end_;
    }
    heap_floor_ = metaspace_floor_ = {};
    metaspace_used_ = 0;
    after_cycle_ = false;
}

void Diagnosis::note(const MetaspaceUsage& usage) {
    metaspace_freed_ += real(std::max<Bytes>(metaspace_used_ - usage.used, 0));
    metaspace_used_ = usage.used;
    metaspace_peak_ = std::max({metaspace_peak_, usage.used, usage.used > usage.committed / 4 ? usage.committed : 0});
}

void Diagnosis::note_cause(Span when, std::string_view cause, bool is_whole_collection) {
    if (cause == cause::allocation || cause == cause::evacuation || cause.empty()) return;
    Tally* const tally = cause == cause::metadata || cause == cause::permgen                         ? &threshold_
                         : cause == cause::humongous                                                 ? &humongous_
                         : cause == cause::system_gc                                                 ? &explicit_
                         : cause.starts_with("CodeCache")                                            ? &code_cache_
                         : cause.starts_with("Last ditch") || cause.starts_with("Metadata GC Clear") ? &last_ditch_
                         : cause.starts_with("Heap ") || cause.starts_with("Diagnostic")             ? &by_tool_
                                                                                                     : nullptr;
    if (tally == nullptr) return;
    tally->paused += when.length();
    if (!is_whole_collection) return;
    if (tally->count++ == 0) tally->span.from = when.from;
    tally->span.to = when.from;
}

void Diagnosis::note(Span when, const Pause& pause) {
    const bool full = pause.kind == Pause::Kind::full;
    // Parallel scavenges before a Full GC, under the same cause.
    note_cause(when, pause.cause, full || pause.starts_cycle || pause.cause == cause::humongous);
    end_ = when.to;
    heap_peak_ = std::max(heap_peak_, pause.after.committed);
    out_of_space_ += pause.ran_out_of_space ? 1 : 0;
    aborted_cycles_ += pause.aborts_cycle && pause.cause != cause::system_gc ? 1 : 0;
    if (full || pause.starts_cycle) {
        ++old_collections_;
        // CMS starts its next cycle before any scavenge shows what the last one freed.
        if (!full && after_cycle_ && pause.after.young_capacity > 0) heap_floor_.lower(when.to, pause.after.old);
        if (full) heap_floor_.lowest = metaspace_floor_.lowest = std::nullopt;
        if (full) heap_floor_.lower(when.to, pause.after.used()), metaspace_floor_.lower(when.to, pause.metaspace.used);
        heap_floor_.settle();
        metaspace_floor_.settle();
        after_cycle_ = false;
    }
    if (full && pause.after.used() > scaled(pause.after.committed, 0.85) &&
        pause.before.used() - pause.after.used() < pause.before.used() / 10) {
        ++fruitless_;
    }
    if (full || pause.kind == Pause::Kind::phase) return;
    ++scavenges_;
    scavenged_ += real(pause.before.young);
    promoted_ += real(pause.promoted);
    young_capacity_ = pause.after.young_capacity;
    if (!after_cycle_) return;
    heap_floor_.lower(when.to, pause.after.old);
    metaspace_floor_.lower(when.to, pause.metaspace.used);
}

void Diagnosis::find_in_metaspace(std::vector<Finding>& found, std::optional<Bytes> limit) const {
    const bool failed =
        error_ == Outcome::oom_metaspace || error_ == Outcome::oom_class_space || error_ == Outcome::oom_permgen;
    const std::string peak = metaspace_peak_ > 0 ? format_size(metaspace_peak_) : "";
    if (failed || last_ditch_.count > 0) {
        found.push_back(
            {"metaspace_full",
             fmt::format("Class metadata is at its limit{}: {}.", peak.empty() ? "" : ", at " + peak,
                         failed ? "the JVM throws OutOfMemoryError"
                                : collections(last_ditch_.count) + " cleared every soft reference to make room"),
             "Raise -XX:MaxMetaspaceSize (MaxPermSize, CompressedClassSpaceSize), unless classes leak."});
    }
    const auto leak = earlier_metaspace_floor_.rise(std::max(real(metaspace_peak_) / 10, real(2 * mib)),
                                                    failed || last_ditch_.count > 0);
    const bool storm = threshold_.count > most_start_up_thresholds * std::max<Count>(starts_ - 1, 1) ||
                       (threshold_.count >= 3 && metaspace_freed_ > real(metaspace_peak_));
    if (leak) {
        Finding& finding = found.emplace_back(Finding{
            "class_leak", fmt::format("Class metadata that outlives collections grows by {}.", per_time(leak->slope)),
            "Find what holds the loaders: compare two outputs of `jcmd PID VM.classloader_stats`. A higher limit only "
            "delays the end."});
        if (limit && !failed) {
            finding.time_to_failure = time_until(*leak, earlier_end_, *limit);
            finding.text += fmt::format(" It reaches the limit of {} in {} at most.", format_size(*limit),
                                        format_time(*finding.time_to_failure));
        }
    } else if (metaspace_freed_ > std::max(real(metaspace_peak_) / 2, real(4 * mib))) {
        found.push_back({"class_churn",
                         fmt::format("Classes are made and thrown away: collections free {} of metadata, and what "
                                     "stays does not grow. That is no leak.",
                                     format_size(whole(metaspace_freed_))),
                         "Cache what generates them: compiled scripts, proxies, marshallers. -Xlog:class+unload "
                         "(-XX:+TraceClassUnloading) names them."});
    }
    if (storm && !leak) {
        found.push_back(
            {"threshold_storm",
             fmt::format("Metaspace keeps reaching its high-water mark: {}, one every {}, that pause for {} in all.",
                         collections(threshold_.count), format_time(threshold_.span.length() / (threshold_.count - 1)),
                         format_time(threshold_.paused)),
             "Raise -XX:MetaspaceSize, below which the mark never falls, and MaxMetaspaceSize with it."});
    } else if (threshold_.count > 0 && !leak && !failed && threshold_.paused >= 100ms) {
        found.push_back({"start_up_thresholds",
                         fmt::format("Loading classes causes {}, and {} of pauses.", collections(threshold_.count),
                                     format_time(threshold_.paused)),
                         fmt::format("Set -XX:MetaspaceSize above what the application needs{}.",
                                     peak.empty() ? "" : ", which is at least " + peak)});
    }
}

void Diagnosis::find_leak_in_heap(std::vector<Finding>& found, std::optional<Bytes> limit) const {
    const bool failed = error_ == Outcome::oom_heap || error_ == Outcome::oom_gc_overhead;
    if (failed || fruitless_ >= 3) {
        found.push_back({"heap_full",
                         failed ? "The heap is full: the JVM throws OutOfMemoryError."
                                : fmt::format("The heap is nearly full: {} Full GCs each free under a tenth of it.",
                                              format_count(fruitless_)),
                         "Raise -Xmx, unless the heap leaks."});
    }
    const Bytes size = limit.value_or(heap_peak_);
    const auto leak = earlier_heap_floor_.rise(real(heap_peak_) / 20, failed || fruitless_ > 0);
    if (!leak) return;
    Finding& finding = found.emplace_back(Finding{
        "heap_leak", fmt::format("What outlives collections of the old generation grows by {}.", per_time(leak->slope)),
        "Compare two outputs of `jcmd PID GC.class_histogram`. A cache that is still filling looks the same."});
    if (failed) return;
    finding.time_to_failure = time_until(*leak, earlier_end_, size);
    finding.text +=
        fmt::format(" At that rate it fills {} in {}.",
                    limit ? "the heap's " + format_size(size) : "the " + format_size(size) + " committed so far",
                    format_time(*finding.time_to_failure));
}

void Diagnosis::find_in_heap(std::vector<Finding>& found) const {
    if (stalls_.count > 0) {
        found.push_back({"allocation_stalls",
                         fmt::format("The application outruns the collector, and waits {} for memory.",
                                     format_time(stalls_.paused)),
                         "Raise -Xmx or -XX:ConcGCThreads."});
    }
    if (out_of_space_ + aborted_cycles_ > 0) {
        found.push_back(
            {"out_of_space",
             fmt::format("The old generation is collected too late: {} had no room to promote into, and {} cut short.",
                         collections(out_of_space_),
                         format_count(aborted_cycles_, "concurrent cycle was", "concurrent cycles were")),
             "Raise -Xmx, or start marking earlier (InitiatingHeapOccupancyPercent, CMSInitiatingOccupancyFraction)."});
    }
    const std::vector<Point>& floors = earlier_heap_floor_.points.samples();
    const double kept = floors.empty() ? promoted_ : std::ranges::max(floors, {}, &Point::y).y;
    if (old_collections_ >= 3 && promoted_ > 0.02 * scavenged_ &&
        promoted_ > 2 * kept * real(std::max<Count>(starts_ - 1, 1)) &&
        promoted_ > real(heap_peak_ - young_capacity_)) {
        found.push_back(
            {"premature_promotion",
             fmt::format("Objects are promoted only to die: {} reach the old generation, {:.0f}% of what young "
                         "collections see, and at most {} stay.",
                         format_size(whole(promoted_)), 100 * promoted_ / scavenged_, format_size(whole(kept))),
             "Try a larger young generation (-Xmn) or larger survivor spaces (a lower -XX:SurvivorRatio)."});
    }
    if (humongous_.count >= 3 && humongous_.count * 10 >= scavenges_) {
        found.push_back({"humongous_churn",
                         fmt::format("Objects of half a region or more cause {} of {}.", format_count(humongous_.count),
                                     collections(scavenges_)),
                         "Raise -XX:G1HeapRegionSize to over twice their size, or reuse the buffers."});
    }
}

void Diagnosis::find_requests(std::vector<Finding>& found) const {
    const auto cost = [](const Tally& tally) {
        return fmt::format("{}, and {} of pauses", collections(tally.count), format_time(tally.paused));
    };
    if (explicit_.count > 0) {
        const bool hourly =
            explicit_.count >= 3 && std::chrono::abs(explicit_.span.length() / (explicit_.count - 1) - 1h) < 2min;
        found.push_back(
            {"explicit_gc",
             fmt::format("System.gc() causes {}.{}", cost(explicit_), hourly ? " They come hourly, as RMI's do." : ""),
             "-XX:+ExplicitGCInvokesConcurrent shortens them under G1 and CMS. -XX:+DisableExplicitGC also stops those "
             "that free direct buffers."});
    }
    if (by_tool_.count > 0) {
        found.push_back({"tool_gc", fmt::format("jcmd, jmap or a monitoring agent causes {}.", cost(by_tool_)),
                         "Heap dumps and class histograms of live objects each force a Full GC."});
    }
    if (code_cache_.count > 0) {
        found.push_back(
            {"code_cache_gc", fmt::format("The code cache causes {}.", cost(code_cache_)),
             "A few are usual while the JIT compiler warms up. If they go on, raise -XX:ReservedCodeCacheSize."});
    }
}

std::vector<Diagnosis::Finding> Diagnosis::findings(std::optional<Bytes> heap_limit,
                                                    std::optional<Bytes> metaspace_limit) const {
    std::vector<Finding> found;
    find_leak_in_heap(found, heap_limit);
    find_in_metaspace(found, metaspace_limit);
    find_in_heap(found);
    find_requests(found);
    return found;
}

}  // namespace jvmsim
