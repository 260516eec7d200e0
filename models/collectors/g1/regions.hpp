#pragma once

#include <vector>

#include "models/heap/coverage.hpp"

namespace jvmsim::g1 {

/// The old regions, and those among them that mixed collections are to evacuate.
class OldRegions {
public:
    explicit OldRegions(Bytes region_size) : region_size_(region_size) {}

    [[nodiscard]] Count count() const { return std::ssize(regions_) + std::ssize(candidates_); }
    [[nodiscard]] Bytes used() const { return used_; }
    /// What still fits in the region that was filled last.
    [[nodiscard]] Bytes open_room() const { return open_ ? region_size_ - regions_.back().objects.used() : 0; }
    [[nodiscard]] Coverage coverage() const;
    [[nodiscard]] Census live(const Lifetimes& lifetimes) const;

    /// Empties `objects` into regions.
    void fill(Space& objects);
    void close_region() { open_ = false; }
    /// Gives up the contents of every region but those with more than `dense` live bytes.
    void move_sparse_to(Space& other, const Lifetimes& lifetimes, Bytes dense);

    /// Regions that exist now are judged by this marking; all in later ones counts as live.
    void begin_marking();
    /// Frees the regions with nothing marked, and says how many.
    Count free_dead(const Lifetimes& marked);
    /// Candidates are the regions under `live_share`, emptiest first.
    void choose_candidates(double live_share);
    /// Drops the fullest candidates while what they would reclaim is within `waste`.
    void prune_candidates(Bytes waste, Count keep);
    void abandon_candidates();

    [[nodiscard]] Count candidates() const { return std::ssize(candidates_); }
    [[nodiscard]] Bytes reclaimable() const;
    /// The marked bytes of the best candidate.
    [[nodiscard]] Bytes next_candidate_live() const { return candidates_.back().marked; }
    void take_candidate(Space& collection_set);

private:
    struct Region {
        Space objects;
        /// Negative in a region that the last marking did not judge.
        Bytes marked = -1;
    };

    Bytes region_size_;
    std::vector<Region> regions_;
    std::vector<Region> candidates_;  // the best is last
    Bytes used_ = 0;
    bool open_ = false;
};

/// Objects of more than half a region. Each takes whole regions, and the rest of its last one is wasted.
class HumongousObjects {
public:
    explicit HumongousObjects(Bytes region_size) : region_size_(region_size) {}

    [[nodiscard]] bool is_humongous(Bytes object_size) const { return object_size > region_size_ / 2; }
    [[nodiscard]] Count regions_for(Bytes object_size) const { return divide_up(object_size, region_size_); }
    [[nodiscard]] Count regions() const { return regions_; }
    [[nodiscard]] Bytes used() const { return objects_.used(); }

    void add(const Cohort& cohort, Bytes object_size);
    void free_dead(const Lifetimes& lifetimes);

private:
    Bytes region_size_;
    Space objects_;
    Count regions_ = 0;
};

}  // namespace jvmsim::g1
