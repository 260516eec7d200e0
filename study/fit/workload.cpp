#include "study/fit/workload.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "study/fit/timing.hpp"
#include "study/quantities.hpp"

namespace jvmsim::fit {
namespace {

constexpr double usual_class_size = 5600;
/// No log tells the size of objects. They get the default, which the cost profile was measured with, and the cost
/// factors make up for it. A step that would keep less than this runs less often.
constexpr double least_kept = 2048;

std::string kept_step(double bytes, const std::string& keep) {
    // What holds the objects is part of what the log shows.
    constexpr double net_share = 0.975;
    const double every = std::ceil(least_kept / bytes);
    return fmt::format(R"({{ "allocate": {}, "keep": {}{} }})", size_text(bytes * every * net_share), keep,
                       every > 1 ? fmt::format(R"(, "every": {:.0f})", every) : "");
}

double power_of_two_below(double value, Bytes least, Bytes most) {
    return real(static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(std::clamp(whole(value), least, most)))));
}

/// In a few pieces. Unless it goes on, its last rate is 0.
Curve in_short(const Curve& curve, bool goes_on) {
    Curve rising;
    for (const Point& point : curve.points()) {
        if (rising.total() < curve.total()) rising.add(point.x, point.y);
    }
    rising = rising.simplified(curve.total() / 40, 5);
    if (!goes_on) rising.add(rising.points().back().x * 2 + 1, rising.total());
    return rising;
}

/// An iteration for each occasion, evenly within a few periods. They come a little early, so that the last is in time.
Draft::Activity repeated(std::string name, std::string comment, const Occasions& when, std::string step) {
    constexpr double early = 0.995;
    Curve done;
    for (const Point& point : when.counts.samples()) done.add(point.x * early, point.y);
    done.add(when.last * early + 0.01, when.count - 0.99);
    return {std::move(name),
            std::move(comment),
            {fmt::format(R"("count": {:.0f})", when.count), rate_setting(done.simplified(0.4 + when.count / 20, 4), 1)},
            {std::move(step)}};
}

}  // namespace

Workload::Workload(const History& history, Draft start, bool knows_flags, double other_metadata)
    : history_(history),
      start_(std::move(start)),
      knows_flags_(knows_flags),
      jvm_(launch(start_.jvm)),
      allocation_(allocation_of(history)),
      classes_(fit_classes(history, jvm_)) {
    for (ClassFit& classes : classes_) {
        Curve lasting;
        for (const Point& point : classes.lasting.points()) lasting.add(point.x, point.y - other_metadata);
        if (history.jvm.from_start) {
            classes.lasting = lasting;
        } else if (classes.baseline) {
            classes.baseline = std::max(*classes.baseline - other_metadata, *classes.baseline / 4);
        }
    }
    start_.continue_on_oom = history.jvm.error.has_value();
    for (const auto& [name, unknown] : {std::pair{"time", !history.jvm.timed},
                                        {"survivors", !history.shows_survivors},
                                        {"ages", history.shows_survivors && history.age_tables[1] == 0},
                                        {"full_pauses", history.totals.fulls == 0}}) {
        if (unknown) start_.unknown.emplace_back(name);
    }
}

double Workload::mean_eden() const {
    const Totals& totals = history_.totals;
    return allocation_.total() / std::max(totals.scavenges > 0 ? totals.scavenges : totals.collections(), 1.0);
}

void Workload::add_heap(const Knobs& knobs, Draft& draft) const {
    const HeapFit heap = fit_heap(history_, allocation_, {knobs.survivors, knobs.promoted, knobs.live});
    if (heap.guesses_old_lifetimes) draft.unknown.emplace_back("old_lifetimes");
    if (!history_.jvm.from_start) draft.baseline.push_back("\"heap_live\": " + size_text(heap.baseline));

    const double bare = history_.jvm.from_start ? real(jvm_.jdk->bare.heap_live) : 0;
    Curve growth;
    for (const Point& point : heap.growth.points()) growth.add(point.x, point.y - bare);
    Curve rest;
    for (const Point& point : allocation_.points())
        rest.add(point.x, (point.y - growth.at(point.x)) * knobs.allocation);
    const std::size_t pieces =
        std::clamp<std::size_t>(static_cast<std::size_t>(history_.totals.collections() / 4), 2, 15);
    rest = rest.simplified(std::max(rest.total() / 100, mean_eden() / 2), pieces);

    // Small enough that a pool is several iterations long. A smaller one would only slow the simulation.
    const double unit = power_of_two_below(mean_eden() / 40, 16 * kib, mib);
    double all_shares = 0;
    for (const HeapFit::Pool& pool : heap.pools) all_shares += pool.share;
    // Pools are shares of all that the log allocates, so they do not change with this activity's part of it.
    const double per_share = unit * std::min(allocation_.total() / std::max(rest.total(), 1.0), 0.95 / all_shares);
    std::vector<std::string> steps{""};
    double garbage = unit;
    for (const HeapFit::Pool& pool : heap.pools) {
        const double bytes = pool.share * per_share;
        const double passes = pool.lifetime * pool.share / bytes / std::ceil(least_kept / bytes);
        steps.push_back(kept_step(bytes, fmt::format("{:.0f}", std::max(passes, 1.0))));
        garbage -= bytes;
    }
    const Totals& totals = history_.totals;
    if (jvm_.collector == CollectorKind::g1 && (totals.humongous > totals.allocated / 50 || totals.for_humongous > 1)) {
        const double region = jvm_.flags["G1HeapRegionSize"];
        const double share = std::max(totals.humongous / totals.allocated, 0.02) * knobs.humongous;
        const double every = std::ceil(region / std::min(share * unit, garbage * 0.9));
        steps.push_back(fmt::format(R"({{ "allocate": {0}, "object_size": {0}, "every": {1:.0f} }})",
                                    size_text(region * 0.95), every));
        garbage -= region / every;
    }
    // The simulated threads must keep up, whatever the real ones ran on.
    const double fastest = rest.total() / std::max(draft.duration - totals.pause_time(), draft.duration / 50);
    steps.front() =
        fmt::format(R"({{ "allocate": {}{} }})", size_text(garbage), fastest > 2e9 ? R"(, "object_size": "4k")" : "");
    draft.activities.push_back(
        {"allocation",
         fmt::format("An iteration is {} of allocation, not a request. Most of it is garbage at once. A step that "
                     "keeps N stands for data that lives while N more of its kind are made.",
                     format_size(whole(unit))),
         {fmt::format("\"threads\": {}", std::clamp<Count>(whole(fastest / 2e9) + 1, 1, draft.jvm.cpus)),
          rate_setting(rest, unit)},
         std::move(steps)});

    if (growth.total() < std::max(real(history_.last_used) / 25, real(256 * kib))) return;
    const double block = power_of_two_below(std::min(growth.total() / 64, unit), 4 * kib, mib);
    draft.activities.push_back({"lasting_data",
                                fmt::format("Data that is never let go: start-up's, and caches that fill. {}",
                                            heap.leaks ? "The last rate is a leak, or a cache that is not full yet."
                                                       : "No old collection shows that it goes on."),
                                {rate_setting(in_short(growth, heap.leaks), block)},
                                {kept_step(block, "\"forever\"")}});
}

void Workload::add_classes(const Knobs& knobs, Draft& draft) const {
    const ClassFit& classes = classes_[knobs.class_fit];
    if (classes.guesses_size) draft.unknown.emplace_back("metaspace");
    if (classes.guesses_unloading) draft.unknown.emplace_back("unloading");
    if (classes.baseline) draft.baseline.push_back("\"metaspace_used\": " + size_text(*classes.baseline));
    const double generated = std::max(classes.class_size * knobs.class_size, 600.0);
    const auto add = [&](std::string name, std::string comment, const Curve& bytes, bool goes_on, double factor,
                         std::string_view how) {
        const double size = how.empty() ? usual_class_size : generated;
        if (bytes.total() < 10 * size) return;
        const std::string shape = how.empty() ? "ordinary" : "generated";
        const std::string member = fmt::format(R"("{}": {{ "size": {} }})", shape, size_text(size));
        if (std::ranges::count(draft.classes, member) == 0) draft.classes.push_back(member);
        draft.activities.push_back({std::move(name),
                                    std::move(comment),
                                    {rate_setting(in_short(bytes, goes_on), size / factor)},
                                    {fmt::format(R"({{ "define": "{}"{} }})", shape, how)}});
    };
    add("class_loading",
        classes.leaks ? "Classes that stay loaded. The last rate is a leak." : "Classes that stay loaded.",
        classes.lasting, classes.leaks, knobs.lasting_classes,
        knobs.own_loaders ? R"(, "loader": "new", "keep": "forever")" : "");
    add("class_churn", "Classes that are made and thrown away, each with its loader: scripts, proxies, marshallers.",
        classes.passing, true, knobs.passing_classes, R"(, "loader": "new")");
}

void Workload::add_occasions(const Knobs& knobs, Draft& draft) const {
    if (history_.requests.count > 0) {
        draft.activities.push_back(repeated("explicit_gc", "Calls of System.gc(), and tools that ask for a collection.",
                                            history_.requests, R"({ "system_gc": true })"));
    }
    const Occasions& code = history_.code_collections;
    if (code.count == 0) return;
    // The code cache asks for a collection whenever it has grown by 15% of its reserve.
    const double each = jvm_.flags["ReservedCodeCacheSize"] * 0.16 * knobs.compiled_code;
    draft.activities.push_back(repeated("compilation", "The JIT compiler's output, as far as it causes collections.",
                                        code, fmt::format(R"({{ "compile": {}, "keep": 0 }})", size_text(each))));
}

void Workload::size_young(double factor, Draft& draft) const {
    std::vector<std::string>& flags = draft.jvm.flags.front();
    const Bytes heap = jvm_.flags.integer("MaxHeapSize");

    const Bytes size = std::clamp(whole(mean_eden() * factor * 1.15), std::min(mib, heap / 2), scaled(heap, 0.8));
    const bool heap_too_small = jvm_.flags.integer("InitialHeapSize") < scaled(size, 1.25);
    std::erase_if(flags, [&](const std::string& flag) {
        const std::string name = flag_name(flag);
        return name.ends_with("NewSize") || flag.starts_with("-Xmn") || (heap_too_small && name == "InitialHeapSize");
    });
    if (heap_too_small) flags.push_back("-Xms" + exact_size(std::min(align_up(scaled(size, 1.25), mib), heap)));
    flags.push_back("-Xmn" + exact_size(align_up(size, size > 16 * mib ? mib : 64 * kib)));
    draft.notes.emplace_back(
        "-Xmn is the mean size that the log shows. With the other flags alone, the model would choose another.");
}

Draft Workload::draft(const Knobs& knobs) const {
    Draft draft = start_;
    for (const auto& [name, factor] : {std::pair{"young_fixed", knobs.young_fixed_cost},
                                       {"young_copy", knobs.young_copy_cost},
                                       {"full", knobs.full_cost},
                                       {"marking_pause", knobs.marking_cost},
                                       {"logging_garbage", knobs.logging_garbage},
                                       {"concurrent", knobs.concurrent_cost * std::sqrt(knobs.young_copy_cost)}}) {
        if (factor != 1)
            draft.costs.push_back(fmt::format("\"{}_factor\": {}", name, number_text(std::min(factor, 1e4))));
    }
    if (knobs.young_size > 0) size_young(knobs.young_size, draft);
    add_heap(knobs, draft);
    add_classes(knobs, draft);
    add_occasions(knobs, draft);
    return draft;
}

}  // namespace jvmsim::fit
