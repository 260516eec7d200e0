#pragma once

#include <algorithm>
#include <cmath>

#include "sim/units.hpp"

namespace jvmsim {

/// An exponential average that starts as a plain mean, and a margin of some mean deviations above it.
class PaddedAverage {
public:
    PaddedAverage(int percent, double deviations) : percent_(percent), deviations_(deviations) {}

    void add(double sample, bool moves_deviation = true) {
        const double weight = real(std::max<Count>(percent_, 100 / ++samples_)) / 100;
        mean_ += weight * (sample - mean_);
        if (moves_deviation) deviation_ += weight * (std::abs(sample - mean_) - deviation_);
    }

    [[nodiscard]] Count samples() const { return samples_; }
    [[nodiscard]] double mean() const { return mean_; }
    [[nodiscard]] double padded() const { return mean_ + deviations_ * deviation_; }

private:
    int percent_;
    double deviations_;
    Count samples_ = 0;
    double mean_ = 0;
    double deviation_ = 0;
};

/// An exponential average with its variance.
class DecayingAverage {
public:
    explicit DecayingAverage(double weight = 0.3) : weight_(weight) {}

    void add(double sample) {
        if (samples_++ == 0) mean_ = sample;
        mean_ += weight_ * (sample - mean_);
        variance_ += weight_ * ((sample - mean_) * (sample - mean_) - variance_);
    }

    [[nodiscard]] Count samples() const { return samples_; }
    [[nodiscard]] double mean() const { return mean_; }
    [[nodiscard]] double deviation() const { return std::sqrt(variance_); }

private:
    double weight_;
    Count samples_ = 0;
    double mean_ = 0;
    double variance_ = 0;
};

}  // namespace jvmsim
