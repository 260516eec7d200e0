#pragma once

#include "models/collectors/collector.hpp"
#include "models/heap/young_generation.hpp"
#include "sim/averages.hpp"

namespace jvmsim {

/// What Serial, Parallel and CMS share: a copying young generation beside an old one of one piece.
class TwoGenerations : public Collector {
public:
    [[nodiscard]] Bytes room(Bytes object_size) const override;
    void place(const Cohort& cohort, Bytes object_size) override;
    [[nodiscard]] HeapUsage usage() const override;

protected:
    TwoGenerations(const Context& context, PaddedAverage promotion);

    /// Copies the young survivors. If old cannot take those promoted, the rest stay put and the pause says so.
    YoungGeneration::Scavenge copy_survivors(Pause& pause, Bytes to_space);

    /// Slides all that lives into old, and what does not fit there into eden.
    Census compact();

    /// Divides `young_capacity` into eden and two empty survivor spaces.
    virtual void split_young() = 0;
    [[nodiscard]] virtual bool goes_to_old(Bytes object_size) const = 0;
    [[nodiscard]] Bytes eden_room() const;
    [[nodiscard]] virtual Bytes survivor_capacity() const { return (young_capacity - eden_capacity) / 2; }
    [[nodiscard]] bool fits(Bytes object_size) const { return room(object_size) >= object_size; }

    /// Commits old space until `bytes` more fit, as far as its limit allows.
    bool expand_old_for(Bytes bytes);
    bool place_in_old(const Cohort& cohort) override;

    /// Whether old, with this capacity, is likely to take the next scavenge's promotions.
    [[nodiscard]] bool promotion_likely_fits(Bytes capacity) const;
    [[nodiscard]] Reason promotion_risk(Bytes capacity) const;

    YoungGeneration young;
    Space old;
    Bytes young_capacity;
    Bytes eden_capacity = 0;
    Bytes old_capacity;
    const Bytes old_initial;
    const Bytes old_limit;
    Count tenuring_threshold;
    PaddedAverage promotion;
    /// What live objects overflowed into a survivor space after a full collection is counted as eden here.
    Bytes eden_extension = 0;

private:
    Space promoted_;
    Bytes tlab_tails_ = 0;
};

}  // namespace jvmsim
