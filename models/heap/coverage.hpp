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
        spaces_([&](const Space& space) {
            for (const Cohort& cohort : space.cohorts()) {
                if (cohort.source == source) covered.add(cohort.bytes);
            }
        });
        return covered;
    }

private:
    Spaces spaces_;
};

}  // namespace jvmsim
