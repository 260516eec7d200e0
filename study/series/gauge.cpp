#include "study/series/gauge.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace jvmsim {

Duration bucket_width(Duration length, std::size_t buckets) {
    const auto least = static_cast<std::uint64_t>(length.count()) / std::max<std::size_t>(buckets, 1) + 1;
    return Duration{static_cast<Count>(std::bit_ceil(least))};
}

void Gauge::set(Duration time, Count value) {
    if (const std::size_t size = points_.size(); size > 0) {
        time = std::max(time, points_.back().time);
        if (points_.back() == Point{time, value}) return;
        if (size > 1 && points_[size - 1].value == value && points_[size - 2].value == value) {
            points_.back().time = time;
            return;
        }
    }
    points_.push_back({time, value});
    if (points_.size() <= limit_) return;
    thinned_ = true;
    points_ = points();
}

void Gauge::move(Span when, Count value) {
    // Activities that leap together each report the same span, and their rises add up over it.
    if (const std::size_t size = points_.size(); size > 1 && when.length() > 0ns && value >= last() &&
                                                 points_.back().time == when.to &&
                                                 points_[size - 2].time <= when.from) {
        const Point before = points_[size - 2];
        const double along = ratio(when.from - before.time, when.to - before.time);
        const Count start = before.value + scaled(last() - before.value, along);
        points_.pop_back();
        set(when.from, start);
    } else if (size > 0) {
        set(when.from, last());
    }
    set(when.to, value);
}

Duration Gauge::bucket_for(std::size_t buckets) const {
    return bucket_width(points_.back().time - points_.front().time, buckets);
}

std::vector<Gauge::Point> Gauge::points() const {
    if (!thinned_) return points_;
    const Duration width = bucket();
    const Duration origin = points_.front().time;
    std::vector<Point> kept;
    kept.reserve(limit_ + 1);
    for (auto first = points_.begin(); first != points_.end();) {
        const Duration end = origin + ((first->time - origin) / width + 1) * width;
        auto lowest = first;
        auto highest = first;
        auto next = first;
        for (; next != points_.end() && next->time < end; ++next) {
            if (next->value < lowest->value) lowest = next;
            if (next->value > highest->value) highest = next;
        }
        const std::array chosen{first, std::min(lowest, highest), std::max(lowest, highest), next - 1};
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            if (index == 0 || chosen[index] != chosen[index - 1]) kept.push_back(*chosen[index]);
        }
        first = next;
    }
    return kept;
}

}  // namespace jvmsim
