#pragma once

#include <array>

#include "models/heap/coverage.hpp"

namespace jvmsim {

/// Eden and the survivors, by age. Capacities belong to the collector.
///
///     eden --scavenge--> age 1 --> age 2 --> ... --> age T --> promoted
///       \___________________\________\__ to-space is full __/
class YoungGeneration {
public:
    struct Scavenge {
        Census copied;
        /// Some objects were promoted before their time.
        bool overflowed = false;
    };

    [[nodiscard]] Space& eden() { return ages_[0]; }
    [[nodiscard]] const Space& eden() const { return ages_[0]; }
    [[nodiscard]] Bytes survivors() const { return survivors_; }
    [[nodiscard]] Bytes used() const { return eden().used() + survivors_; }
    /// What is younger than `age`.
    [[nodiscard]] Coverage coverage(Count age = unlimited) const;
    [[nodiscard]] Census live(const Lifetimes& lifetimes) const;

    /// Frees the dead. Objects aged `threshold` or more go to `promoted`, with all that miss to-space; the rest age.
    Scavenge scavenge(const Lifetimes& lifetimes, Count threshold, Bytes to_space, Space& promoted);

    /// The youngest age at which the survivors up to it exceed `desired`, at most `limit`.
    [[nodiscard]] Count tenuring_threshold(Bytes desired, Count limit) const;

    void move_all_to(Space& other);

private:
    static constexpr std::size_t oldest = 15;

    void overflow(const Lifetimes& lifetimes, Bytes excess, Space& promoted);

    std::array<Space, oldest + 1> ages_;
    Bytes survivors_ = 0;
};

}  // namespace jvmsim
