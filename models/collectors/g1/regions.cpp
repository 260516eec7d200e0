#include "models/collectors/g1/regions.hpp"

#include <algorithm>
#include <iterator>

namespace jvmsim::g1 {

Coverage OldRegions::coverage() const {
    return Coverage([this](const SpaceVisitor& visit) {
        for (const Region& region : regions_) visit(region.objects);
        for (const Region& region : candidates_) visit(region.objects);
    });
}

Census OldRegions::live(const Lifetimes& lifetimes) const {
    Census census;
    for (const Region& region : regions_) census += region.objects.live(lifetimes);
    return census;
}

void OldRegions::fill(Space& objects) {
    used_ += objects.used();
    while (objects.used() > 0) {
        if (open_room() == 0) regions_.emplace_back();
        open_ = true;
        objects.move_to(regions_.back().objects, open_room());
    }
}

void OldRegions::move_sparse_to(Space& other, const Lifetimes& lifetimes, Bytes dense) {
    abandon_candidates();
    for (Region& region : regions_) {
        region.marked = -1;
        if (region.objects.live(lifetimes).bytes > dense) continue;
        used_ -= region.objects.used();
        region.objects.move_all_to(other);
    }
    std::erase_if(regions_, [](const Region& region) { return region.objects.used() == 0; });
    open_ = false;
}

void OldRegions::begin_marking() {
    abandon_candidates();
    for (Region& region : regions_) region.marked = 0;
}

Count OldRegions::free_dead(const Lifetimes& marked) {
    for (Region& region : regions_) {
        if (region.marked >= 0) region.marked = region.objects.live(marked).bytes;
        if (region.marked == 0) used_ -= region.objects.used();
    }
    open_ = open_ && regions_.back().marked != 0;
    return static_cast<Count>(std::erase_if(regions_, [](const Region& region) { return region.marked == 0; }));
}

void OldRegions::choose_candidates(double live_share) {
    // The region that promotions are still filling is never one.
    if (open_) regions_.back().marked = -1;
    const auto stays = [&](const Region& region) {
        return region.marked < 0 || region.marked >= scaled(region_size_, live_share);
    };
    const auto chosen = std::ranges::stable_partition(regions_, stays);
    std::ranges::move(chosen, std::back_inserter(candidates_));
    regions_.erase(chosen.begin(), chosen.end());
    std::ranges::stable_sort(candidates_, std::greater{}, &Region::marked);
}

void OldRegions::prune_candidates(Bytes waste, Count keep) {
    auto kept = candidates_.begin();
    for (; candidates_.end() - kept > keep && region_size_ - kept->marked <= waste; ++kept) {
        waste -= region_size_ - kept->marked;
    }
    regions_.insert(regions_.begin(), std::make_move_iterator(candidates_.begin()), std::make_move_iterator(kept));
    candidates_.erase(candidates_.begin(), kept);
}

void OldRegions::abandon_candidates() { prune_candidates(unlimited, 0); }

Bytes OldRegions::reclaimable() const {
    Bytes total = 0;
    for (const Region& region : candidates_) total += region_size_ - region.marked;
    return total;
}

void OldRegions::take_candidate(Space& collection_set) {
    used_ -= candidates_.back().objects.used();
    candidates_.back().objects.move_all_to(collection_set);
    candidates_.pop_back();
}

void HumongousObjects::add(const Cohort& cohort, Bytes object_size) {
    objects_.add(cohort);
    regions_ += divide_up(cohort.bytes.size(), object_size) * regions_for(object_size);
}

void HumongousObjects::free_dead(const Lifetimes& lifetimes) {
    objects_.sweep(lifetimes);
    regions_ = 0;
    for (const Cohort& cohort : objects_.cohorts()) {
        const Bytes object_size = lifetimes.object_size(cohort.source);
        regions_ += divide_up(cohort.bytes.size(), object_size) * regions_for(object_size);
    }
}

}  // namespace jvmsim::g1
