#include "study/fit/curve.hpp"

#include <algorithm>
#include <cmath>

namespace jvmsim::fit {
namespace {

double interpolate(const std::vector<Point>& points, double value, double Point::* from, double Point::* to) {
    const auto next = std::ranges::lower_bound(points, value, {}, from);
    if (next == points.begin()) return points.front().*to;
    if (next == points.end()) return points.back().*to;
    const Point& last = next[-1];
    return std::lerp(last.*to, (*next).*to, (value - last.*from) / ((*next).*from - last.*from));
}

}  // namespace

void Curve::add(double time, double total) {
    total = std::max(total, this->total());
    if (time > points_.back().x) {
        points_.push_back({time, total});
    } else if (points_.size() > 1) {
        points_.back().y = total;
    }
}

double Curve::at(double time) const { return interpolate(points_, time, &Point::x, &Point::y); }

double Curve::time_of(double total) const { return interpolate(points_, total, &Point::y, &Point::x); }

Curve Curve::simplified(double tolerance, std::size_t most) const {
    Curve fewer;
    fewer.add(std::ranges::upper_bound(points_, 0.0, {}, &Point::y)[-1].x, 0);
    fewer.add(points_.back().x, total());
    const auto error = [&](const Point& point) { return std::abs(point.y - fewer.at(point.x)); };
    while (fewer.points_.size() <= most) {
        const Point worst = std::ranges::max(points_, {}, error);
        if (error(worst) <= tolerance) break;
        fewer.points_.insert(std::ranges::lower_bound(fewer.points_, worst.x, {}, &Point::x), worst);
    }
    return fewer;
}

}  // namespace jvmsim::fit
