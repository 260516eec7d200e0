#pragma once

#include <cstddef>
#include <vector>

#include "study/trend.hpp"

namespace jvmsim::fit {

/// A total that grows with time, in straight pieces from (0, 0). It is level after its last point.
class Curve {
public:
    /// A total below the last one counts as the last one, and a time that is not later replaces the last point.
    void add(double time, double total);

    [[nodiscard]] double at(double time) const;
    /// When the total is first reached.
    [[nodiscard]] double time_of(double total) const;
    [[nodiscard]] double total() const { return points_.back().y; }
    [[nodiscard]] const std::vector<Point>& points() const { return points_; }

    /// The fewest pieces, and `most` at most, that stay within `tolerance` of this curve. It begins to rise when this
    /// does.
    [[nodiscard]] Curve simplified(double tolerance, std::size_t most) const;

private:
    std::vector<Point> points_{{0, 0}};
};

}  // namespace jvmsim::fit
