#include "models/heap/coverage.hpp"

#include <boost/container/small_vector.hpp>

namespace jvmsim {

RangeSet Coverage::of(const Cohort& wanted) const {
    RangeSet covered;
    if (!spaces_ || wanted.bytes.empty()) {
        covered.add(wanted.bytes);
        return covered;
    }
    boost::container::small_vector<Range, 16> parts;
    spaces_([&](const Space& space) {
        const auto first = std::ranges::partition_point(space.cohorts(), [&](const Cohort& cohort) {
            return std::pair(cohort.source, cohort.bytes.end) <= std::pair(wanted.source, wanted.bytes.begin);
        });
        for (auto cohort = first; cohort != space.cohorts().end() && cohort->source == wanted.source; ++cohort)
            parts.push_back(cohort->bytes.within(wanted.bytes));
    });
    // In order, each goes at the end of the set.
    std::ranges::sort(parts, {}, &Range::begin);
    for (const Range part : parts) covered.add(part);
    return covered;
}

}  // namespace jvmsim
