#pragma once

#include <functional>

#include "models/heap/space.hpp"

namespace jvmsim {

using SpaceVisitor = std::function<void(const Space&)>;

/// The part of the heap that a collection looks at. It can clear a reference or unload a loader only within that part.
class Coverage {
public:
    using Spaces = std::function<void(const SpaceVisitor&)>;

    /// The whole heap.
    Coverage() = default;
    /// The spaces that `spaces` visits.
    explicit Coverage(Spaces spaces) : spaces_(std::move(spaces)) {}
    explicit Coverage(const Space& space) : spaces_([&space](const SpaceVisitor& visit) { visit(space); }) {}

    /// The covered bytes of one source.
    [[nodiscard]] RangeSet of(SourceId source) const {
        RangeSet covered;
        if (!spaces_) {
            covered.add({0, unlimited});
            return covered;
        }
        std::vector<Range> parts;
        spaces_([&](const Space& space) {
            for (const Cohort& cohort : std::ranges::equal_range(space.cohorts(), source, {}, &Cohort::source))
                parts.push_back(cohort.bytes);
        });
        // In order, each part is added at the set's end.
        std::ranges::stable_sort(parts, {}, &Range::begin);
        for (const Range part : parts) covered.add(part);
        return covered;
    }

private:
    Spaces spaces_;
};

}  // namespace jvmsim
