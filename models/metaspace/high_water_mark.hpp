#pragma once

#include <optional>

#include "models/events.hpp"
#include "models/heap/free_ratio.hpp"

namespace jvmsim {

/// The committed size at which Metaspace asks for a collection. -XX:MetaspaceSize is only its first value.
class HighWaterMark {
public:
    struct Rules {
        Bytes first;
        Bytes cap;
        Bytes small_step;
        Bytes large_step;
        double least_free;
        double most_free;
        Bytes alignment;
    };

    HighWaterMark(const Rules& rules, Bytes committed) : rules_(rules), mark_(std::max(rules.first, committed)) {}

    [[nodiscard]] Bytes value() const { return mark_; }

    /// How much more may be committed before a collection is due.
    [[nodiscard]] Bytes headroom(Bytes committed) const {
        return std::max<Bytes>(std::min(mark_, rules_.cap) - committed, 0);
    }

    /// Steps up to fit one allocation, unless the step would pass the cap.
    std::optional<MarkMoved> expand_for(Bytes request, Bytes committed);

    /// Follows committed bytes, not used ones: free chunks keep the mark high on JDK 8.
    std::optional<MarkMoved> resize_after_collection(Bytes committed);

private:
    MarkMoved move(MarkMoved::Rule rule, Bytes by, Bytes committed);

    Rules rules_;
    Bytes mark_;
    ShrinkDamper damper_;
};

}  // namespace jvmsim
