#pragma once

#include <vector>

#include "models/events.hpp"

namespace jvmsim {

/// A level that moves in straight lines between points, such as the heap in use.
///
/// It keeps every point until it has `limit` of them. From then on it divides time into equal buckets, and keeps the
/// first, the lowest, the highest and the last point of each, so a chart of it has the outline of the full series.
class Gauge {
public:
    struct Point {
        Duration time;
        Count value;

        bool operator==(const Point&) const = default;
    };

    explicit Gauge(std::size_t limit) : limit_(limit) {}

    /// A time before the last point's counts as that point's.
    void set(Duration time, Count value);
    /// The level stays as it was until the span begins, and reaches `value` at its end.
    void move(Span when, Count value);

    [[nodiscard]] Count last() const { return points_.empty() ? 0 : points_.back().value; }
    [[nodiscard]] std::vector<Point> points() const;
    /// Zero while every point is kept.
    [[nodiscard]] Duration bucket() const { return thinned_ ? bucket_for(limit_ / 8) : 0ns; }

private:
    [[nodiscard]] Duration bucket_for(std::size_t buckets) const;

    std::size_t limit_;
    std::vector<Point> points_;
    bool thinned_ = false;
};

/// The least power of two, in nanoseconds, that cuts `length` into at most `buckets`. Each such bucket is made of whole
/// smaller ones, so thinning again loses nothing that thinning once would have kept.
Duration bucket_width(Duration length, std::size_t buckets);

}  // namespace jvmsim
