#pragma once

#include <vector>

#include "models/heap/lifetimes.hpp"

namespace jvmsim {

/// What a collector had to trace or copy.
struct Census {
    Bytes bytes = 0;
    double objects = 0;

    Census& operator+=(const Census& other) {
        bytes += other.bytes;
        objects += other.objects;
        return *this;
    }
};

/// The contents of eden, a survivor age, the old generation or one region: cohorts, live and dead.
class Space {
public:
    [[nodiscard]] Bytes used() const { return used_; }
    [[nodiscard]] const std::vector<Cohort>& cohorts() const { return cohorts_; }

    void add(const Cohort& cohort);
    void clear() {
        cohorts_.clear();
        used_ = 0;
    }

    [[nodiscard]] Census live(const Lifetimes& lifetimes) const;

    /// The share that lives of what was put here first.
    [[nodiscard]] double live_share_of_oldest(const Lifetimes& lifetimes) const;

    /// The largest share that lives of any one cohort.
    [[nodiscard]] double widest_live_share(const Lifetimes& lifetimes) const;

    /// Frees what is dead, and counts the rest.
    Census sweep(const Lifetimes& lifetimes);

    void move_all_to(Space& other);

    /// Moves up to `most` bytes: the same share of each source, its oldest part.
    void move_to(Space& other, Bytes most);

    /// Moves the newest bytes of one source, up to `most`, and says how many that was.
    Bytes move_newest_to(Space& other, SourceId source, Bytes most);

private:
    void drop_empty();

    std::vector<Cohort> cohorts_;  // sorted by source and position; neighbours are merged
    Bytes used_ = 0;
};

}  // namespace jvmsim
