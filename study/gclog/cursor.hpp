#pragma once

#include <algorithm>
#include <string_view>

#include "study/gclog/record.hpp"

namespace jvmsim::gclog {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// The JVM prints numbers in the user's locale.
constexpr bool is_point(char c) { return c == '.' || c == ','; }

/// Reads a line from left to right. Each reading that fails gives `untold`. A pattern library is too slow here: the
/// whole reader has about four nanoseconds for a byte.
struct Cursor {
    /// No figure is larger, so that millions of them can be added.
    static constexpr Count most = Count{1} << 46;

    std::string_view rest;

    [[nodiscard]] char peek() const { return rest.empty() ? '\0' : rest.front(); }

    bool take(std::string_view text) {
        if (!rest.starts_with(text)) return false;
        rest.remove_prefix(text.size());
        return true;
    }

    /// Moves behind the next `text`, if there is one.
    bool pass(std::string_view text) {
        const std::size_t at = rest.find(text);
        if (at != std::string_view::npos) rest.remove_prefix(at + text.size());
        return at != std::string_view::npos;
    }

    Cursor& spaces() {
        while (peek() == ' ' || peek() == '\t') rest.remove_prefix(1);
        return *this;
    }

    Count count(Count limit = most) {
        if (!is_digit(peek())) return untold;
        Count value = 0;
        for (; is_digit(peek()); rest.remove_prefix(1)) value = std::min(value * 10 + (rest.front() - '0'), limit);
        return value;
    }

    /// In billionths: nanoseconds, for a number of seconds.
    Count decimal() {
        const Count units = count(999'999'999);
        if (units == untold) return untold;
        Count value = units * 1'000'000'000;
        if (rest.size() < 2 || !is_point(rest[0]) || !is_digit(rest[1])) return value;
        rest.remove_prefix(1);
        for (Count weight = 100'000'000; is_digit(peek()); weight /= 10, rest.remove_prefix(1))
            value += weight * (rest.front() - '0');
        return value;
    }

    /// "512K", "17.2M", "0.0B", "192 MB".
    Bytes size() {
        const Count value = decimal();
        if (value == untold) return untold;
        take(" ");
        const char unit = peek();
        const Bytes bytes = unit == 'K' || unit == 'k' ? kib
                            : unit == 'M'              ? mib
                            : unit == 'G'              ? gib
                            : unit == 'B'              ? 1
                                                       : 0;
        if (bytes == 0) return untold;
        rest.remove_prefix(1);
        return std::min(value / 1'000'000'000 * bytes + value % 1'000'000'000 * bytes / 1'000'000'000, most);
    }

    /// A size in brackets, if one follows. ZGC has a percentage there.
    Bytes capacity() {
        if (!take("(")) return untold;
        const Bytes bytes = size();
        pass(")");
        return bytes;
    }

    /// "1K->2K(3K)", or "1K(4K)->2K(3K)", whose first capacity goes to `earlier`.
    Change change(Bytes* earlier = nullptr) {
        Change read{.before = size()};
        const Bytes first = capacity();
        if (earlier != nullptr) *earlier = first;
        if (!take("->")) return {};
        read.after = size();
        read.capacity = capacity();
        return read.told() ? read : Change{};
    }

    /// "2016-03-22T10:06:31.139-0100", in microseconds since 1970.
    Count date();
};

/// Where the number that ends at `end` begins.
inline std::size_t number_start(std::string_view text, std::size_t end) {
    while (end > 0 && (is_digit(text[end - 1]) || (is_point(text[end - 1]) && end > 1 && is_digit(text[end - 2]))))
        --end;
    return end;
}

/// The change whose "->" is at `arrow`.
inline Change change_at(std::string_view text, std::size_t arrow) {
    std::size_t unit = arrow;
    if (arrow > 0 && text[arrow - 1] == ')') {
        constexpr std::size_t longest = 16;
        while (unit > 0 && arrow - unit < longest && text[unit] != '(') --unit;
    }
    return unit == 0 ? Change{} : Cursor{text.substr(number_start(text, unit - 1))}.change();
}

}  // namespace jvmsim::gclog
