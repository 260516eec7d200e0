#pragma once

#include "models/collectors/collector.hpp"
#include "models/heap/young_generation.hpp"
#include "sim/averages.hpp"

namespace jvmsim {

/// What ZGC and Shenandoah share: marking and compaction run beside the application, between very short pauses.
/// A subclass says when to start, and what happens when the application outruns a cycle.
///
/// The real triggers are polled many times a second. Here a trigger names the occupancy or time at which it will fire,
/// and the cycle starts at the first poll after that.
class ConcurrentCompactor : public Collector {
public:
    [[nodiscard]] Bytes room(Bytes object_size) const override;
    void place(const Cohort& cohort, Bytes object_size) override;
    Outcome make_room(Bytes object_size) override;
    bool request_unloading_cycle(std::string_view cause) override;
    [[nodiscard]] bool has_plain_full_gc() const override { return false; }
    void background_done() override;
    [[nodiscard]] HeapUsage usage() const override;

protected:
    struct Cycle {
        std::string_view cause;
        /// False in a generational collector's minor cycle.
        bool covers_old = true;
        bool clears_soft_references = false;
        /// For a cycle with no cause of its own, that of the one which it prepares.
        std::string_view prepares{};
    };

    /// Fires once the heap holds `used` and the clock has reached `not_before`.
    struct Trigger {
        Cycle cycle;
        Bytes used = 0;
        Duration not_before{};
    };

    struct Traits {
        Duration poll;
        Bytes capacity;
        bool generational;
        bool unloads;
        bool logs_cause_on_cycle;
        double pause_nanos;
        double mark_per_object;
        double move_per_object;
        double unload_per_class;
    };

    /// What cycles of one kind have taken and freed.
    struct History {
        DecayingAverage seconds;
        DecayingAverage freed;
        Duration ended{};
        Bytes used_after = 0;
    };

    ConcurrentCompactor(const Context& context, Traits traits);

    [[nodiscard]] virtual std::vector<Trigger> triggers() const = 0;
    /// The heap is full. Try harder with each `attempt`, from 0; false when there is nothing left to try.
    virtual bool rescue(int attempt) = 0;
    virtual void cycle_began(const Cycle& /*cycle*/) {}

    void begin_cycle(const Cycle& cycle);
    /// The application waits until the cycle in progress, if any, has ended.
    void stall_until_done();
    /// A whole cycle, after the one in progress. Only its caller waits for System.gc(), so that one stalls nobody.
    void run_cycle_for_caller(const Cycle& cycle);
    /// Does the rest of the cycle in progress, or else all of `otherwise`, and says how much CPU time that takes.
    double finish_at_once(const Cycle& otherwise);
    void plan();

    [[nodiscard]] bool in_cycle() const { return phase_ != Phase::idle; }
    [[nodiscard]] Bytes capacity() const { return traits_.capacity; }
    /// A mean plus some deviations. A real machine's timings never vary by less than a certain share.
    [[nodiscard]] double padded(const DecayingAverage& history, double deviations) const;

    DecayingAverage allocation_rate;
    History minor;
    History major;
    YoungGeneration young;
    Space old;
    Bytes old_after_major = 0;

private:
    enum class Phase : std::uint8_t { idle, marking, moving };

    bool place_in_old(const Cohort& cohort) override;
    void sample_allocation_rate();
    void short_pause(std::string_view name, bool starts_cycle);
    void end_marking();
    void end_cycle();

    Traits traits_;
    Phase phase_ = Phase::idle;
    Cycle cycle_;
    Duration cycle_start_{};
    Lifetimes marked_;
    Census live_;
    /// Allocated since marking began, so out of this cycle's reach.
    Space fresh_;
    Bytes next_look_ = 0;
    Bytes allocated_ = 0;
    Duration sampled_at_{};
    bool silent_ = false;
};

}  // namespace jvmsim
