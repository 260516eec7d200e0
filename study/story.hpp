#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/events.hpp"

namespace jvmsim {

/// Tells what happened in a run, from its events alone. It keeps tallies, so a month costs no more than an hour.
class Story final : public Observer {
public:
    struct Line {
        Duration time;
        std::string text;
    };

    void on(Span when, const Event& event) override;

    /// In order of time. A real log may have no times, and then no intervals are told.
    [[nodiscard]] std::vector<Line> lines(bool timed = true) const;

private:
    struct Tally {
        Duration first{};
        Duration last{};
        Count count = 0;

        void add(Span when, Count amount = 1) {
            if (count == 0) first = when.from;
            last = when.to;
            count += amount;
        }
    };
    struct Pauses {
        Tally tally;
        Duration total{};
        Duration longest{};
        Count unloaded = 0;
        Count out_of_space = 0;
        Count aborted_cycles = 0;
        /// Those that freed less than a fiftieth of the heap in use, and no class.
        Count fruitless = 0;
    };
    struct Inflation {
        Tally methods;
        Count duplicates = 0;
        Count call = 0;
    };
    struct Queue {
        Tally spells;
        bool lock_per_name = false;
        Duration thread_time{};
        Count peak = 0;
        Duration peak_at{};
    };

    void note(Span when, const Pause& pause);
    void note(Span when, const ThreadsBlocked& blocked);
    void note_latency(Duration time, Duration latency);

    void tell_classes(std::vector<Line>& lines) const;
    void tell_locks(std::vector<Line>& lines) const;
    void tell_pauses(std::vector<Line>& lines, bool timed) const;
    void tell_trouble(std::vector<Line>& lines) const;

    std::map<std::pair<Pause::Kind, std::string_view>, Pauses> pauses_;
    std::map<std::string_view, Tally> defined_;
    std::map<std::string_view, Inflation> inflations_;
    std::map<std::string_view, Tally> cleared_;
    /// By loader, and whether they were for stack frames.
    std::map<std::pair<std::string_view, bool>, Tally> misses_;
    std::map<std::string_view, Tally> jar_opens_;
    std::map<std::string_view, Tally> timeouts_;
    /// By pin, and whether a collection did it.
    std::map<std::pair<std::string_view, bool>, Tally> releases_;
    std::optional<Line> kill_;
    std::map<std::string_view, Queue> queues_;
    Tally cycles_;
    Tally stalls_;
    Duration stalled_{};
    Count unloaded_since_pause_ = 0;
    bool freed_metadata_ = false;
    Count unloaded_concurrently_ = 0;
    Tally mark_rises_;
    Tally mark_falls_;
    Bytes first_mark_ = 0;
    Bytes highest_mark_ = 0;
    Bytes last_mark_ = 0;
    Duration longest_pause_{};
    Duration worst_latency_{};
    Duration worst_latency_at_{};
    Duration least_latency_ = never;
    Tally errors_;
    std::optional<OutOfMemory> first_error_;
};

/// The JVM's own message for an error.
std::string_view error_message(Outcome outcome);

}  // namespace jvmsim
