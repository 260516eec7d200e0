#include "models/heap/young_generation.hpp"

#include <boost/container/small_vector.hpp>

namespace jvmsim {

Coverage YoungGeneration::coverage(Count age) const {
    return Coverage([this, age](const SpaceVisitor& visit) {
        for (std::size_t each = 0; each <= oldest && static_cast<Count>(each) < age; ++each) visit(ages_[each]);
    });
}

Census YoungGeneration::live(const Lifetimes& lifetimes) const {
    Census census;
    for (const Space& age : ages_) census += age.live(lifetimes);
    return census;
}

YoungGeneration::Scavenge YoungGeneration::scavenge(const Lifetimes& lifetimes, Count threshold, Bytes to_space,
                                                    Space& promoted) {
    Scavenge result;
    survivors_ = 0;
    for (std::size_t age = oldest + 1; age-- > 0;) {
        Space& space = ages_[age];
        if (space.used() == 0) continue;
        result.copied += space.sweep(lifetimes);
        if (static_cast<Count>(age) >= threshold) {
            space.move_all_to(promoted);
        } else {
            survivors_ += space.used();
            if (age < oldest) space.move_all_to(ages_[age + 1]);
        }
    }
    result.overflowed = survivors_ > to_space;
    if (result.overflowed) overflow(lifetimes, survivors_ - to_space, promoted);
    return result;
}

/// To-space fills in the order of the trace, not of age. Loaders are roots, so they get in first. A cache or a
/// queue is walked from its oldest entry, so its newest are the ones left out.
void YoungGeneration::overflow(const Lifetimes& lifetimes, Bytes excess, Space& promoted) {
    boost::container::small_vector<Bytes, 16> sizes(lifetimes.sources());
    for (const Space& age : ages_) {
        for (const Cohort& cohort : age.cohorts()) sizes[cohort.source] += cohort.bytes.size();
    }
    for (const bool roots : {false, true}) {
        Bytes unvisited = 0;
        for (SourceId source = 0; source < sizes.size(); ++source) {
            if (lifetimes.holds_roots(source) == roots) unvisited += sizes[source];
        }
        for (SourceId source = 0; source < sizes.size() && excess > 0; ++source) {
            if (lifetimes.holds_roots(source) != roots || sizes[source] == 0) continue;
            const Bytes fair = scaled(excess, ratio(sizes[source], unvisited));
            unvisited -= sizes[source];
            Bytes share = std::min(sizes[source], std::max(fair, excess - unvisited));
            excess -= share;
            survivors_ -= share;
            for (std::size_t age = 1; age <= oldest && share > 0; ++age) {
                share -= ages_[age].move_newest_to(promoted, source, share);
            }
        }
    }
}

Count YoungGeneration::tenuring_threshold(Bytes desired, Count limit) const {
    Bytes total = 0;
    for (std::size_t age = 1; age <= oldest; ++age) {
        total += ages_[age].used();
        if (total > desired) return std::min(static_cast<Count>(age), limit);
    }
    return limit;
}

void YoungGeneration::move_all_to(Space& other) {
    for (Space& age : ages_) age.move_all_to(other);
    survivors_ = 0;
}

}  // namespace jvmsim
