#pragma once

#include <vector>

#include "models/metrics.hpp"
#include "study/gclog/record.hpp"

namespace jvmsim::gclog {

/// Puts a log's records on one clock, and tells them to observers as a run's events.
///
/// Time 0 is the JVM's start or, if the log begins later, its first pause. A further start in the same log carries on
/// where the one before ended, with a RunStarted of its own. In a log without times, pauses follow each other at once.
///
/// What a log lacks is 0 in the events. A heap without generations is all `old`. Metaspace figures come as
/// ClassesLoaded and ClassesUnloaded events with no classes. A pause without sizes has the last ones seen.
class Narrator {
public:
    Narrator(std::vector<Observer*> observers, RecordSink* sink) : observers_(std::move(observers)), sink_(sink) {}

    /// Of the start that is being read.
    [[nodiscard]] JvmFacts& jvm() { return jvm_; }

    /// A line that a JVM prints once, when it starts. Nothing may be waiting to be told.
    void begin_jvm(Stamp stamp);
    /// Whether this time is so far back that it must be another JVM's.
    [[nodiscard]] bool is_restart(Stamp stamp) const;
    /// Whether this uptime is after the last record's.
    [[nodiscard]] bool is_later(Stamp stamp) const { return stamp.uptime_us > last_uptime_us_; }
    void end_jvm();
    /// The JVM was running at this time.
    void alive_at(Stamp stamp);
    void tell(Record& record, Stamp start);
    void out_of_memory(Outcome error);
    void finish();

    /// Takes out what the log could not tell, and puts in what the events could not carry.
    void amend(Metrics& metrics) const;

    [[nodiscard]] std::optional<Count> pauses() const;
    [[nodiscard]] Count starts() const { return starts_; }
    /// How many records have been told.
    [[nodiscard]] Count heard() const { return pauses_ + reclaims_; }
    /// Of the very first record.
    [[nodiscard]] Stamp first_stamp() const { return first_stamp_; }
    [[nodiscard]] Count first_id() const { return first_id_; }
    /// The start with the most records.
    [[nodiscard]] const JvmFacts& main_jvm() const { return main_; }
    [[nodiscard]] std::optional<Outcome> outcome() const { return outcome_; }

private:
    void set_origin(const Record& first, Stamp stamp);
    [[nodiscard]] Duration time_of(Stamp stamp) const;
    void complete_sizes(Record& record);
    void count_allocation(const Record& record);
    void tell_metaspace(const Record& record);
    void emit(Span when, const Event& event) const {
        for (Observer* observer : observers_) observer->on(when, event);
    }

    std::vector<Observer*> observers_;
    RecordSink* sink_;

    // Of the current start
    JvmFacts jvm_;
    Count records_ = 0;
    Stamp origin_;
    Count last_uptime_us_ = untold;
    Duration alive_until_{};
    HeapUsage heap_;
    /// What was in use after the last collection that freed anything.
    Change left_;
    Bytes left_young_ = untold;
    Bytes allocated_ = 0;
    MetaspaceUsage metaspace_;
    Duration metaspace_at_{};

    // Of the whole log
    Stamp first_stamp_;
    Count first_id_ = untold;
    Duration now_{};
    Duration this_pause_{};
    Duration longest_pause_{};
    JvmFacts main_;
    Count main_records_ = -1;
    Count starts_ = 0;
    Count pauses_ = 0;
    Count reclaims_ = 0;
    Bytes all_allocated_ = 0;
    bool causes_told_ = false;
    bool untimed_ = false;
    std::optional<Outcome> outcome_;
};

}  // namespace jvmsim::gclog
