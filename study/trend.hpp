#pragma once

#include <span>

namespace jvmsim {

struct Point {
    double x = 0;
    double y = 0;
};

/// The least-squares line through some points.
struct Trend {
    explicit Trend(std::span<const Point> points) {
        const auto count = static_cast<double>(points.size());
        for (const Point& point : points) {
            mean.x += point.x / count;
            mean.y += point.y / count;
        }
        double xx = 0;
        double xy = 0;
        double yy = 0;
        for (const Point& point : points) {
            xx += (point.x - mean.x) * (point.x - mean.x);
            xy += (point.x - mean.x) * (point.y - mean.y);
            yy += (point.y - mean.y) * (point.y - mean.y);
        }
        if (xx > 0) slope = xy / xx;
        if (xx > 0 && yy > 0) explained = xy * xy / (xx * yy);
    }

    [[nodiscard]] double at(double x) const { return mean.y + slope * (x - mean.x); }

    Point mean;
    double slope = 0;
    /// The share of the variance that the line accounts for.
    double explained = 0;
};

}  // namespace jvmsim
