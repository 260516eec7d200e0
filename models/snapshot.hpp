#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/events.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// One of the application's threads, as a thread dump would catch it.
struct ThreadState {
    /// A reflective call that it is inside.
    struct Call {
        std::size_t group = 0;
        Count method = 0;
        /// The number of its accessor class, if the call goes through one.
        std::optional<std::size_t> accessor{};
    };
    /// A loader's lock. `name` tells the locks of a parallel-capable loader apart, and is 0 for any other.
    struct Lock {
        std::size_t loader = 0;
        std::size_t name = 0;

        auto operator<=>(const Lock&) const = default;
    };

    std::size_t activity = 0;
    /// Null while it waits for work.
    const Step* step = nullptr;
    /// Both outermost first. A blocked thread does not have its last lock yet.
    std::vector<Call> calls{};
    std::vector<Lock> locks{};
    bool blocked = false;
    /// For how long a search holds the last of those locks.
    Duration hold{};
};

/// A long-lived loader, or a group of like ones.
struct LoaderState {
    enum class Kind : std::uint8_t { named, own, reflection, anonymous };

    struct Holder {
        /// From "GC roots" to the holder itself.
        std::vector<std::string> path;
        Count loaders = 0;
        /// One of the path's references is soft.
        bool soft = false;
    };

    std::string name;
    Kind kind = Kind::named;
    Count loaders = 1;
    Count classes = 0;
    Bytes used = 0;
    /// The chunks that hold `used`.
    Bytes chunks = 0;
    /// Loaders that nothing holds, and that no collection has unloaded yet.
    Count dead = 0;
    Count unloaded = 0;
    std::vector<Holder> holders{};
};

/// The JVM at one moment. It points into the scenario.
struct Snapshot {
    /// Later than was asked for if that fell in a pause, and earlier if the run had ended.
    Duration time{};
    Outcome outcome = Outcome::vm_refused;
    HeapUsage heap{};
    MetaspaceUsage metaspace{};
    /// The scenario's own loaders come first, in its order.
    std::vector<LoaderState> loaders{};
    std::vector<ThreadState> threads{};
    /// Some threads were leaping, so theirs is a typical moment under the load of that time.
    bool sampled = false;
};

/// Hears the memory's levels after each step of the driver. Apart from pauses, they move evenly in between.
using LevelSink = std::function<void(Duration, const HeapUsage&, const MetaspaceUsage&)>;

/// Runs a scenario as `simulate` does, up to `time`, and looks. Observers hear no RunEnded.
Snapshot run_to(const Scenario& scenario, Duration time, std::vector<Observer*> observers = {},
                const LevelSink& levels = {});

}  // namespace jvmsim
