#pragma once

#include <chrono>
#include <cstdint>

namespace jvmsim {

using Bytes = std::int64_t;
using Count = std::int64_t;

/// A span of simulated time, or a moment counted from the start of the run.
using Duration = std::chrono::nanoseconds;
using namespace std::chrono_literals;

inline constexpr Bytes kib = 1024;
inline constexpr Bytes mib = 1024 * kib;
inline constexpr Bytes gib = 1024 * mib;

/// Larger than any real count or size, and small enough that a few of them can be added.
inline constexpr Count unlimited = Count{1} << 61;
inline constexpr Duration never{unlimited};

constexpr double real(std::int64_t value) { return static_cast<double>(value); }

/// Rounds towards zero; infinity and NaN become `unlimited`.
constexpr std::int64_t whole(double value) {
    return value < real(unlimited) ? static_cast<std::int64_t>(value) : unlimited;
}

constexpr double ratio(std::int64_t part, std::int64_t all) { return all == 0 ? 0.0 : real(part) / real(all); }
constexpr double ratio(Duration part, Duration all) { return ratio(part.count(), all.count()); }
constexpr std::int64_t scaled(std::int64_t value, double factor) { return whole(real(value) * factor); }
constexpr Duration scaled(Duration time, double factor) { return Duration{scaled(time.count(), factor)}; }

constexpr double seconds(Duration time) { return real(time.count()) * 1e-9; }
constexpr Duration from_nanos(double nanos) { return Duration{whole(nanos + 0.5)}; }
constexpr Duration from_seconds(double time) { return from_nanos(time * 1e9); }

constexpr Count divide_up(Count value, Count divisor) { return (value + divisor - 1) / divisor; }
constexpr Bytes align_up(Bytes size, Bytes alignment) { return divide_up(size, alignment) * alignment; }
constexpr Bytes align_down(Bytes size, Bytes alignment) { return size / alignment * alignment; }

}  // namespace jvmsim
