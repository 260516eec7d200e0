#pragma once

#include <cstdint>

#include "sim/units.hpp"

namespace jvmsim {

/// A seeded stream (SplitMix64). Streams with different numbers are independent, so adding a draw in one part of a
/// model leaves the others as they were.
class Random {
public:
    using result_type = std::uint64_t;

    Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + golden) + stream)) {}

    /// Draws that cover their range evenly, not independently: means converge as 1/n, not as 1/sqrt(n).
    void make_even() { even_ = true; }

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type{0}; }
    result_type operator()() { return mix(state_ += golden); }

    /// In (0, 1).
    double uniform();
    /// With mean 1.
    double exponential();
    /// The failures before the first success.
    Count geometric(double chance);
    Count binomial(Count trials, double chance);

private:
    static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

    static constexpr std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t state_;
    bool even_ = false;
};

}  // namespace jvmsim
