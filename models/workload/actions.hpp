#pragma once

#include <memory>

#include "models/workload/jvm.hpp"
#include "models/workload/program.hpp"

namespace jvmsim {

/// What a step does to the JVM. Each rule is written once, over a count: the exact driver passes 1, a leap millions.
class Action {
public:
    struct Done {
        /// Objects, classes or passes. Fewer than were asked for only after an error, or at the end of the run.
        Count units = 0;
        double nanos = 0;
        /// Of an `invoke`: calls that ran inside an accessor's frame, and the first method called.
        /// Of a `find_class`: passes that searched, and the first name.
        Count through_accessor = 0;
        Count method = 0;
    };

    /// What the step's coming runs will each be like.
    struct Outlook {
        double nanos = 0;
        double accessor_share = 0;
        /// The part that it takes of the room left before the next collection.
        double heap_share = 0;
        /// For how many runs, and how long, this holds.
        double runs = real(unlimited);
        Duration time = never;
        /// It stops the world, so a leap must end at it.
        bool pauses = false;
    };

    virtual ~Action() = default;

    /// `frames`: the accessor frames on the stack, summed over these units.
    virtual Done run(Count units, double frames) = 0;

    /// `frames`: the mean accessor frames on the stack.
    [[nodiscard]] virtual Outlook outlook(double frames) const = 0;

    /// How many units to run at a time, so that a long step does not hide a collector's timers from the driver.
    [[nodiscard]] virtual Count slice() const { return unlimited; }
};

/// CPU time that a thread may use between two events.
inline constexpr double slice_nanos = 1e6;

}  // namespace jvmsim
