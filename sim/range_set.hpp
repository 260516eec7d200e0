#pragma once

#include <algorithm>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// The numbers from `begin` up to, but not including, `end`.
struct Range {
    Count begin = 0;
    Count end = 0;

    [[nodiscard]] constexpr Count size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return end <= begin; }
    [[nodiscard]] constexpr Range within(Range other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
    bool operator==(const Range&) const = default;
};

/// A set of numbers, stored as sorted ranges that do not touch.
class RangeSet {
public:
    void add(Range range);
    void remove(Range range);

    [[nodiscard]] Count size() const { return size_; }
    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] auto begin() const { return ranges_.begin(); }
    [[nodiscard]] auto end() const { return ranges_.end(); }

    /// Calls `visit` with each part of `range` that is in the set.
    template <class Visit>
    void for_each_within(Range range, Visit visit) const {
        if (range.empty()) return;
        for (auto it = first_after(range.begin); it != ranges_.end() && it->begin < range.end; ++it) {
            visit(it->within(range));
        }
    }

    [[nodiscard]] Count size_within(Range range) const {
        Count size = 0;
        for_each_within(range, [&](Range part) { size += part.size(); });
        return size;
    }

private:
    [[nodiscard]] std::vector<Range>::const_iterator first_after(Count number) const {
        return std::ranges::upper_bound(ranges_, number, {}, &Range::end);
    }

    std::vector<Range> ranges_;
    Count size_ = 0;
};

}  // namespace jvmsim
