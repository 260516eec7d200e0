#include "sim/range_set.hpp"

namespace jvmsim {

void RangeSet::add(Range range) {
    if (range.empty()) return;
    const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &Range::end);
    auto last = first;
    for (; last != ranges_.end() && last->begin <= range.end; ++last) {
        range = {std::min(range.begin, last->begin), std::max(range.end, last->end)};
        size_ -= last->size();
    }
    size_ += range.size();
    if (first == last) {
        ranges_.insert(first, range);
    } else {
        *first = range;
        ranges_.erase(first + 1, last);
    }
}

void RangeSet::remove(Range range) {
    if (range.empty()) return;
    auto it = std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end);
    while (it != ranges_.end() && it->begin < range.end) {
        const Range before{it->begin, range.begin};
        const Range after{range.end, it->end};
        size_ -= it->within(range).size();
        if (before.empty() && after.empty()) {
            it = ranges_.erase(it);
        } else if (before.empty() || after.empty()) {
            *it++ = before.empty() ? after : before;
        } else {
            *it = after;
            ranges_.insert(it, before);
            return;
        }
    }
}

}  // namespace jvmsim
