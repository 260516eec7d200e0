#pragma once

#include <deque>

#include "models/loaders/memory.hpp"
#include "models/reflection/soft_clock.hpp"

namespace jvmsim {

/// What one step has put into a pin: loaders or allocations, numbered in order. A strong pin holds them until it is
/// released. A soft one also loses each entry that a collection finds idle for too long; nothing touches an entry
/// after it is made.
class Pinned final : public SoftReferences {
public:
    struct Entries {
        SourceId source;
        Bytes bytes_each;
        /// Allocations die with their reference. Loaders wait to be unloaded.
        bool die_at_once;
    };

    Pinned(const PinSpec& spec, Entries entries, Memory& memory, const SoftClock& clock)
        : spec_(spec), entries_(entries), memory_(memory), clock_(clock) {}

    [[nodiscard]] const PinSpec& spec() const { return spec_; }
    [[nodiscard]] const RangeSet& held() const { return held_; }

    /// The step has now made so many in all.
    void add_up_to(Count total);
    void release() { drop(RangeSet(held_), false); }

    [[nodiscard]] SourceId source() const override { return entries_.source; }
    void clear_idle(const RangeSet& covered_bytes, Duration cutoff, Duration allowed) override;

private:
    /// The entries before `end` were made by this time of the soft clock.
    struct Stamp {
        Duration time;
        Count end;
    };

    void drop(const RangeSet& entries, bool by_collection);

    const PinSpec& spec_;
    Entries entries_;
    Memory& memory_;
    const SoftClock& clock_;
    RangeSet held_;
    Count total_ = 0;
    std::deque<Stamp> stamps_;
};

}  // namespace jvmsim
