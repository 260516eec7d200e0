#pragma once

#include "models/collectors/two_generations.hpp"
#include "models/heap/free_ratio.hpp"

namespace jvmsim {

/// Scavenges on one thread while old is likely to take the promotions; otherwise compacts the whole heap.
class Serial : public TwoGenerations {
public:
    explicit Serial(const Context& context);

    Outcome make_room(Bytes object_size) override;
    void collect_fully(std::string_view cause, bool clear_soft_references) override;

protected:
    Serial(const Context& context, PaddedAverage promotion, PauseCosts young_costs, PauseCosts full_costs);

    /// False if it was declined or failed, so that a full collection must follow.
    bool scavenge(std::string_view cause);
    void grow_old_to_free_ratio();
    [[nodiscard]] bool goes_to_old(Bytes object_size) const override;

    // What CMS does differently
    [[nodiscard]] virtual int scavengers() const { return 1; }
    [[nodiscard]] virtual bool old_wants_collection(Bytes capacity_before) const;
    virtual void before_scavenge() {}
    virtual void after_scavenge(const Pause& /*pause*/) {}
    virtual void before_full(Pause& /*pause*/) {}
    virtual void after_direct_expansion() {}

    /// Eden still holds live objects after a full collection, so the next scavenge is not even tried.
    bool heap_is_tight = false;

private:
    void resize_generations();
    void split_young() final;
    bool fits_after_expansion(Bytes object_size);

    PauseCosts young_costs_;
    PauseCosts full_costs_;
    Bytes survivor_capacity_ = 0;
    ShrinkDamper damper_;
};

}  // namespace jvmsim
