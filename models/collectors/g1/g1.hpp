#pragma once

#include "models/collectors/collector.hpp"
#include "models/collectors/g1/heap_sizing.hpp"
#include "models/collectors/g1/marking_trigger.hpp"
#include "models/collectors/g1/regions.hpp"
#include "models/collectors/g1/young_sizing.hpp"
#include "models/heap/young_generation.hpp"

namespace jvmsim::g1 {

/// Garbage First: a heap of equal regions, collected by evacuation.
///
///     young ... -> young that starts marking -> [remark] -> [cleanup] -> one more young -> mixed ... -> young
///
/// g1.cpp allocates and evacuates; g1_cycle.cpp marks, and compacts when all else fails.
class G1 final : public Collector {
public:
    explicit G1(const Context& context);

    [[nodiscard]] Bytes room(Bytes object_size) const override;
    void place(const Cohort& cohort, Bytes object_size) override;
    Outcome make_room(Bytes object_size) override;
    void system_gc() override;
    void collect_fully(std::string_view cause, bool clear_soft_references) override;
    bool request_unloading_cycle(std::string_view cause) override;
    void background_done() override;
    [[nodiscard]] HeapUsage usage() const override;

private:
    enum class Cycle : std::uint8_t { none, marking, rebuilding, clearing };
    enum class Pauses : std::uint8_t { young, last_before_mixed, mixed };

    bool place_in_old(const Cohort& cohort) override;

    [[nodiscard]] Count regions_of(Bytes bytes) const { return divide_up(bytes, region_size_); }
    [[nodiscard]] Count eden_regions() const { return regions_of(young_.eden().used() + eden_waste_); }
    [[nodiscard]] Count survivor_regions() const { return regions_of(young_.survivors() + survivor_waste_); }
    [[nodiscard]] Count tenured_regions() const { return old_.count() + humongous_.regions(); }
    [[nodiscard]] Count used_regions() const;
    [[nodiscard]] Count eden_limit() const;
    [[nodiscard]] double eden_waste_share(Bytes object_size) const;
    [[nodiscard]] Count humongous_before_marking(Bytes object_size) const;
    [[nodiscard]] bool fits(Bytes object_size) const { return room(object_size) >= object_size; }
    bool fits_after_expansion(Bytes object_size);
    void commit(Bytes size);

    void evacuate(std::string_view cause);
    Count add_old_regions(Space& collection_set);
    Census copy_live(Pause& pause, Space& collection_set);
    [[nodiscard]] Bytes plab_waste(Bytes copied, int workers) const;
    void add_garbage(Space& space, Bytes size);
    void advance_pause_kind();
    void size_young();

    [[nodiscard]] bool may_request_marking() const;
    [[nodiscard]] bool mixing_is_worthwhile() const;
    [[nodiscard]] Count least_per_mixed(Count candidates) const;
    [[nodiscard]] Bytes marking_threshold() const { return trigger_.threshold(committed_ * region_size_); }
    /// Because old and humongous regions, with `more`, are past the threshold.
    void request_marking(Bytes more = 0);
    void begin_marking(std::string_view cause);
    void remark();
    void cleanup();
    void reclaim_after_marking();
    [[nodiscard]] Duration mutator_clock() const { return now() - paused_; }
    Duration stop(Pause& pause, double nanos);

    const Bytes region_size_;
    const Count most_regions_;
    Count committed_;
    YoungGeneration young_;
    OldRegions old_;
    HumongousObjects humongous_;
    /// For what takes up old regions and was never live there.
    SourceId filler_;

    PausePredictor predictor_;
    YoungSizing young_sizing_;
    HeapSizing heap_sizing_;
    MarkingTrigger trigger_;
    YoungSizing::Target young_target_{};
    Count eden_before_preventive_ = unlimited;
    Bytes eden_waste_ = 0;
    Bytes survivor_waste_ = 0;

    Cycle cycle_ = Cycle::none;
    Pauses next_pauses_ = Pauses::young;
    bool marking_requested_ = false;
    Reason marking_reason_;
    /// The next humongous object has had its marking check.
    bool humongous_checked_ = false;
    Lifetimes marked_;
    double marked_objects_ = 0;
    Count candidates_at_start_ = 0;
    Duration paused_{};
    Duration last_pause_{};
    Count tenured_after_last_pause_ = 0;
};

}  // namespace jvmsim::g1
