#include "study/story.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/overloaded.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

std::string classes(Count count) { return format_count(count, "class", "classes"); }

std::string kill_text(const ProcessSize& process) {
    return fmt::format(
        "The process outgrows the container's {} and is killed, with no OutOfMemoryError: heap {}, Metaspace {}, the "
        "stacks of {} {}, code cache {}, other {}.",
        format_size(process.limit), format_size(process.heap), format_size(process.metaspace),
        format_count(process.threads, "thread", "threads"), format_size(process.stacks),
        format_size(process.code_cache), format_size(process.other));
}

}  // namespace

std::string_view error_message(Outcome outcome) {
    switch (outcome) {
        case Outcome::oom_heap: return "OutOfMemoryError: Java heap space";
        case Outcome::oom_gc_overhead: return "OutOfMemoryError: GC overhead limit exceeded";
        case Outcome::oom_metaspace: return "OutOfMemoryError: Metaspace";
        case Outcome::oom_class_space: return "OutOfMemoryError: Compressed class space";
        case Outcome::oom_permgen: return "OutOfMemoryError: PermGen space";
        case Outcome::container_killed: return "killed at the container's limit (OOMKilled, exit 137)";
        case Outcome::vm_refused: return "the JVM refuses these flags";
        case Outcome::completed: break;
    }
    return "completed";
}

void Story::on(Span when, const Event& event) {
    if (const auto* finished = std::get_if<IterationFinished>(&event)) return note_latency(when.to, finished->latency);
    std::visit(Overloaded{
                   [&](const Pause& pause) { note(when, pause); },
                   [&](const ThreadsBlocked& blocked) { note(when, blocked); },
                   [&](const ClassesLoaded& loaded) {
                       if (loaded.kind == ClassesLoaded::Kind::defined && loaded.classes > 0)
                           defined_[loaded.origin].add(when, loaded.classes);
                   },
                   [&](const ClassesUnloaded& unloaded) {
                       unloaded_since_pause_ += unloaded.classes;
                       // A real log counts no classes, so its events have none.
                       freed_metadata_ = unloaded.metaspace.classes == 0;
                   },
                   [&](const MarkMoved& move) {
                       if (first_mark_ == 0) highest_mark_ = first_mark_ = move.from;
                       (move.to > move.from ? mark_rises_ : mark_falls_).add(when);
                       highest_mark_ = std::max(highest_mark_, last_mark_ = move.to);
                   },
                   [&](const MethodsInflated& inflated) {
                       Inflation& group = inflations_[inflated.group];
                       group.methods.add(when, inflated.methods);
                       group.duplicates += inflated.duplicates;
                       group.call = inflated.call;
                   },
                   [&](const SoftReferencesCleared& cleared) { cleared_[cleared.group].add(when, cleared.accessors); },
                   [&](const LoaderMisses& misses) {
                       misses_[{misses.loader, misses.for_stack_frame}].add(when, misses.misses);
                   },
                   [&](const JarsOpened& opened) { jar_opens_[opened.loader].add(when, opened.jars); },
                   [&](const IterationsTimedOut& late) { timeouts_[late.activity].add(when, late.iterations); },
                   [&](const PinReleased& release) {
                       releases_[{release.pin, release.by_collection}].add(when, release.entries);
                   },
                   [&](const ProcessSize& process) {
                       if (process.total() > process.limit) kill_ = {when.to, kill_text(process)};
                   },
                   [&](const AllocationStall&) {
                       stalls_.add(when);
                       stalled_ += when.length();
                   },
                   [&](const IterationsFinished& batch) {
                       const Duration service = scaled(batch.service->mean(), batch.stretch);
                       note_latency(when.from, service + batch.first_wait);
                       note_latency(when.to, service + batch.last_wait);
                   },
                   [&](const OutOfMemory& error) {
                       errors_.add(when);
                       if (!first_error_) first_error_ = error;
                   },
                   [](const auto&) {},
               },
               event);
}

void Story::note_latency(Duration time, Duration latency) {
    least_latency_ = std::min(least_latency_, latency);
    if (latency <= worst_latency_) return;
    worst_latency_ = latency;
    worst_latency_at_ = time;
}

void Story::note(Span when, const Pause& pause) {
    const bool is_phase = pause.kind == Pause::Kind::phase;
    const Count unloaded = std::exchange(unloaded_since_pause_, 0);
    const bool freed_metadata = std::exchange(freed_metadata_, false);
    if (pause.starts_cycle) cycles_.add(when);
    if (pause.kind != Pause::Kind::full) unloaded_concurrently_ += unloaded;
    Pauses& like = pauses_[{pause.kind, is_phase ? "" : pause.cause}];
    like.tally.add(when);
    like.total += when.length();
    like.longest = std::max(like.longest, when.length());
    longest_pause_ = std::max(longest_pause_, when.length());
    like.out_of_space += pause.ran_out_of_space ? 1 : 0;
    like.aborted_cycles += pause.aborts_cycle ? 1 : 0;
    if (pause.kind != Pause::Kind::full) return;
    like.unloaded += unloaded;
    if (unloaded == 0 && !freed_metadata && pause.before.used() - pause.after.used() < pause.before.used() / 50)
        ++like.fruitless;
}

void Story::note(Span when, const ThreadsBlocked& blocked) {
    Queue& queue = queues_[blocked.loader];
    queue.spells.add(when);
    queue.lock_per_name = blocked.lock_per_name;
    queue.thread_time += blocked.thread_time;
    if (blocked.peak <= queue.peak) return;
    queue.peak = blocked.peak;
    queue.peak_at = when.to;
}

void Story::tell_classes(std::vector<Line>& lines) const {
    for (const auto& [shape, tally] : defined_) {
        lines.push_back({tally.first, fmt::format("The application defines {} like \"{}\" by {}.", classes(tally.count),
                                                  shape, format_time(tally.last))});
    }
    for (const auto& [group, inflation] : inflations_) {
        std::string text = fmt::format(
            "Call {} of a method of \"{}\" generates its accessor class, in a DelegatingClassLoader of its own: {} in "
            "all",
            format_count(inflation.call), group, format_count(inflation.methods.count, "accessor", "accessors"));
        if (inflation.duplicates > 0)
            text += fmt::format(", and {} more from racing threads", format_count(inflation.duplicates));
        lines.push_back({inflation.methods.first, text + "."});
    }
    for (const auto& [group, tally] : cleared_) {
        lines.push_back(
            {tally.first, fmt::format("Collections clear idle soft references to the reflection data of \"{}\". That "
                                      "lets go of {}, and their call counts start again.",
                                      group, format_count(tally.count, "accessor", "accessors"))});
    }
    for (const auto& [key, tally] : releases_) {
        lines.push_back({tally.first, fmt::format("{} pin \"{}\": {} let go.",
                                                  key.second ? "Collections clear the soft references of"
                                                             : "The application releases",
                                                  key.first, format_count(tally.count, "entry is", "entries are"))});
    }
    if (first_mark_ == 0) return;
    lines.push_back(
        {mark_rises_.count > 0 ? mark_rises_.first : mark_falls_.first,
         fmt::format("Metaspace's high-water mark leaves {}. It rises {} and falls {}, reaches {} and ends at {}.",
                     format_size(first_mark_), format_count(mark_rises_.count, "time", "times"),
                     format_count(mark_falls_.count, "time", "times"), format_size(highest_mark_),
                     format_size(last_mark_))});
}

void Story::tell_locks(std::vector<Line>& lines) const {
    for (const auto& [key, tally] : misses_) {
        const std::string searches = format_count(tally.count, "failed search", "failed searches");
        lines.push_back(
            {tally.first, key.second ? fmt::format("Logged exceptions now have accessor frames. log4j asks \"{}\" for "
                                                   "each one's class, which it can never find: {}.",
                                                   key.first, searches)
                                     : fmt::format("The application asks \"{}\" for classes that it does not have: {}.",
                                                   key.first, searches)});
    }
    for (const auto& [loader, tally] : jar_opens_) {
        lines.push_back({tally.first, fmt::format("Searches find the jars of \"{}\" closed, and open them again: {}.",
                                                  loader, format_count(tally.count, "open", "opens"))});
    }
    for (const auto& [loader, queue] : queues_) {
        lines.push_back(
            {queue.spells.first,
             fmt::format("Threads begin to queue on {} of loader \"{}\": {} blocked at the worst, at {}, and {} of "
                         "thread time in all.",
                         queue.lock_per_name ? "the lock for one class name" : "the one lock", loader,
                         format_count(queue.peak), format_time(queue.peak_at), format_time(queue.thread_time))});
    }
}

void Story::tell_pauses(std::vector<Line>& lines, bool timed) const {
    static constexpr std::array<std::string_view, 3> kinds{"young collection", "mixed collection", "Full GC"};
    for (const auto& [key, like] : pauses_) {
        const Count count = like.tally.count;
        const std::string lengths =
            count == 1
                ? format_time(like.total)
                : fmt::format("{} on average, {} at most", format_time(like.total / count), format_time(like.longest));
        if (key.first == Pause::Kind::phase) {
            const Count unloaded = unloaded_concurrently_ + unloaded_since_pause_;
            lines.push_back(
                {cycles_.first, fmt::format("{}, with pauses of {}{}.",
                                            format_count(cycles_.count, "concurrent cycle", "concurrent cycles"),
                                            lengths, unloaded > 0 ? "; they unload " + classes(unloaded) : "")});
            continue;
        }
        std::string text = fmt::format("{} {}{}", format_count(count), kinds[static_cast<std::size_t>(key.first)],
                                       count == 1 ? "" : "s");
        if (!key.second.empty()) text += fmt::format(" ({})", key.second);
        if (count > 2 && timed)
            text += fmt::format(", one every {}", format_time((like.tally.last - like.tally.first) / (count - 1)));
        text += ": " + lengths;
        if (like.unloaded > 0) text += fmt::format("; {} unloaded", classes(like.unloaded));
        if (like.fruitless > 0) text += fmt::format("; {} freed next to nothing", format_count(like.fruitless));
        if (like.out_of_space > 0)
            text += fmt::format("; {} ran out of space to copy into", format_count(like.out_of_space));
        if (like.aborted_cycles > 0)
            text += fmt::format("; {} cut a concurrent cycle short", format_count(like.aborted_cycles));
        lines.push_back({like.tally.first, text + "."});
    }
}

void Story::tell_trouble(std::vector<Line>& lines) const {
    if (stalls_.count > 0) {
        lines.push_back({stalls_.first, fmt::format("The application outruns the collector, and waits {} for memory.",
                                                    format_time(stalled_))});
    }
    // Neither one pause nor an unlucky draw explains this much.
    if (worst_latency_ > 1s && worst_latency_ > 3 * longest_pause_ && worst_latency_ / 200 > least_latency_) {
        lines.push_back({worst_latency_at_, fmt::format("Latency peaks at {}.", format_time(worst_latency_))});
    }
    for (const auto& [activity, tally] : timeouts_) {
        lines.push_back(
            {tally.first,
             fmt::format("Every thread of \"{}\" is busy, and {} out in the queue by {}.", activity,
                         format_count(tally.count, "iteration times", "iterations time"), format_time(tally.last))});
    }
    if (kill_) lines.push_back(*kill_);
    if (!first_error_) return;
    const OutOfMemory& error = *first_error_;
    std::string text = fmt::format("{}, with ", error_message(error.error));
    if (error.error == Outcome::oom_heap || error.error == Outcome::oom_gc_overhead) {
        text += fmt::format("{} in use of {}.", format_size(error.heap.used()), format_size(error.heap.committed));
    } else {
        text += fmt::format("{} loaded, and {} used of {} committed.", classes(error.metaspace.classes),
                            format_size(error.metaspace.used), format_size(error.metaspace.committed));
    }
    if (!error.holder.empty()) text += fmt::format(" Held by: {}.", error.holder);
    if (errors_.count > 1) text += fmt::format(" It is thrown {} times.", format_count(errors_.count));
    lines.push_back({errors_.first, text});
}

std::vector<Story::Line> Story::lines(bool timed) const {
    std::vector<Line> lines;
    tell_classes(lines);
    tell_locks(lines);
    tell_pauses(lines, timed);
    tell_trouble(lines);
    std::ranges::stable_sort(lines, {}, &Line::time);
    return lines;
}

}  // namespace jvmsim
