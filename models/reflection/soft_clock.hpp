#pragma once

#include "models/heap/lifetimes.hpp"

namespace jvmsim {

/// The clock that soft references are stamped with. It moves only after a collection, so a reference always survives
/// the first collection after its use, even at SoftRefLRUPolicyMSPerMB=0.
class SoftClock {
public:
    explicit SoftClock(double millis_per_mib) : millis_per_mib_(millis_per_mib) {}

    [[nodiscard]] Duration now() const { return now_; }
    void tick(Duration time) { now_ = std::chrono::floor<std::chrono::milliseconds>(time); }

    /// How long a reference may stay unused. Only the free heap counts: a full Metaspace plays no part.
    [[nodiscard]] Duration allowed_idle(Bytes free_heap) const {
        const Count whole_mebibytes = free_heap / mib;
        return from_nanos(real(whole_mebibytes) * millis_per_mib_ * 1e6);
    }

private:
    double millis_per_mib_;
    Duration now_{};
};

/// Soft references whose referents are the bytes of one source.
class SoftReferences {
public:
    virtual ~SoftReferences() = default;

    [[nodiscard]] virtual SourceId source() const = 0;
    /// Clears the covered ones that were last used before `cutoff`, having been idle for longer than `allowed`.
    virtual void clear_idle(const RangeSet& covered_bytes, Duration cutoff, Duration allowed) = 0;
};

}  // namespace jvmsim
