#include "sim/histogram.hpp"

#include <array>

namespace jvmsim {

Duration Histogram::floor_of(int bucket) {
    const int shift = std::max((bucket >> precision) - 1, 0);
    return Duration{Count{bucket - (shift << precision)} << shift};
}

void Histogram::cover(int bucket) {
    if (buckets_.empty()) first_ = bucket;
    if (bucket < first_) {
        buckets_.insert(buckets_.begin(), static_cast<std::size_t>(first_ - bucket), 0.0);
        first_ = bucket;
    } else {
        buckets_.resize(static_cast<std::size_t>(bucket - first_) + 1);
    }
}

void Histogram::add_ramp(Duration first, Duration last, double weight) {
    const Duration least = std::max(std::min(first, last), 0ns);
    const Duration most = std::max({first, last, 0ns});
    if (least == most) return add(least, weight);
    const double density = weight / real((most - least).count());
    // The first thousandth goes into one bucket: a ramp from zero would otherwise touch hundreds.
    int bucket = bucket_of(least + (most - least) / 1024);
    for (Duration from = least; from < most; ++bucket) {
        const Duration to = std::min(floor_of(bucket + 1), most);
        at(bucket) += density * real((to - from).count());
        from = to;
    }
    note(least, most, weight);
}

void Histogram::add(const Histogram& other, double weight) {
    if (other.weight_ <= 0 || weight <= 0) return;
    const double factor = weight / other.weight_;
    int bucket = other.first_;
    for (const double share : other.buckets_) at(bucket++) += share * factor;
    weight_ += weight;
    sum_ += other.sum_ * factor;
    least_ = std::min(least_, other.least_);
    most_ = std::max(most_, other.most_);
}

Duration Histogram::quantile(double share) const {
    double left = share * weight_;
    int bucket = first_;
    for (const double weight : buckets_) {
        if (weight > 0 && left <= weight) {
            const Duration from = std::max(floor_of(bucket), least_);
            const Duration to = std::min(floor_of(bucket + 1), most_);
            return from + scaled(to - from, left / weight);
        }
        left -= weight;
        ++bucket;
    }
    return most_;
}

std::vector<Histogram::Point> Histogram::outline() const {
    static constexpr std::array edges{0.1, 0.25, 0.4, 0.55, 0.7, 0.8, 0.87, 0.92, 0.95, 0.97, 0.985, 0.995, 0.999, 1.0};
    std::vector<Point> points;
    double from = 0;
    double sum = 0;
    for (const double to : edges) {
        const Duration time = quantile((from + to) / 2);
        if (points.empty() || points.back().time != time) points.push_back({time, 0});
        points.back().share += to - from;
        sum += real(time.count()) * (to - from);
        from = to;
    }
    if (sum > 0) {
        for (Point& point : points) point.time = scaled(point.time, real(mean().count()) / sum);
    }
    return points;
}

}  // namespace jvmsim
