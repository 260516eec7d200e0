#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// A number with a unit of any kind.
struct Quantity {
    enum class Kind : std::uint8_t { plain, size, time, rate, share };

    /// In bytes, seconds, iterations a second, or as a share of 1.
    double value;
    Kind kind = Kind::plain;
    /// The unit as it was typed, and how much one of it is.
    std::string unit{};
    double factor = 1;
};

/// Nothing if the text is no number, or has an unknown unit.
std::optional<Quantity> quantity_in(std::string_view text);

/// A size exactly, as `java` takes it: "1536m".
std::string size_text(Bytes size);

inline constexpr std::size_t most_axis_values = 10'000;

/// The values of a range, without repeats. Throws BadInput.
///
///     1g..4g        `usual_count` values, evenly spaced      1g..4g:+512m   in steps
///     1g..4g:7      seven values                             1g..16g:x2     each twice the last
///     1g..16g:log   evenly spaced on a log scale, and with a count: 1g..16g:5:log
///
/// With `whole_numbers` they are rounded. Without, they are if the ends are whole and lie far enough apart.
std::vector<std::string> expand_range(const std::string& text, std::size_t usual_count, bool whole_numbers);

}  // namespace jvmsim
