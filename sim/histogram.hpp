#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// Weighted times in logarithmic buckets, 32 to each doubling. The mean is exact; a quantile is within 3%.
class Histogram {
public:
    struct Point {
        Duration time;
        double share;
    };

    void add(Duration time, double weight = 1) {
        at(bucket_of(time)) += weight;
        note(time, time, weight);
    }

    /// Spreads `weight` evenly over the times between the two given.
    void add_ramp(Duration first, Duration last, double weight);

    /// Adds `other`, scaled to this total weight.
    void add(const Histogram& other, double weight);

    [[nodiscard]] double weight() const { return weight_; }
    [[nodiscard]] Duration mean() const { return weight_ > 0 ? from_nanos(sum_ / weight_) : 0ns; }
    [[nodiscard]] Duration quantile(double share) const;

    /// A dozen or so points with the same mean and shape, closer together in the tail.
    [[nodiscard]] std::vector<Point> outline() const;

private:
    static constexpr int precision = 5;

    static int bucket_of(Duration time) {
        const auto nanos = static_cast<std::uint64_t>(std::max<Count>(time.count(), 0));
        const int shift = std::max(static_cast<int>(std::bit_width(nanos)) - precision - 1, 0);
        return (shift << precision) + static_cast<int>(nanos >> shift);
    }
    static Duration floor_of(int bucket);

    double& at(int bucket) {
        if (static_cast<std::size_t>(bucket - first_) >= buckets_.size()) cover(bucket);
        return buckets_[static_cast<std::size_t>(bucket - first_)];
    }
    void cover(int bucket);

    void note(Duration least, Duration most, double weight) {
        weight_ += weight;
        sum_ += weight * real((least + most).count()) / 2;
        least_ = std::min(least_, least);
        most_ = std::max(most_, most);
    }

    std::vector<double> buckets_;
    int first_ = 0;
    double weight_ = 0;
    double sum_ = 0;
    Duration least_ = never;
    Duration most_{};
};

}  // namespace jvmsim
