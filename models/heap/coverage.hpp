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

    /// Which of these bytes are covered.
    [[nodiscard]] RangeSet of(const Cohort& wanted) const;

private:
    Spaces spaces_;
};

}  // namespace jvmsim
