#include "models/workload/pinned.hpp"

namespace jvmsim {

void Pinned::add_up_to(Count total) {
    if (total <= total_) return;
    held_.add({std::exchange(total_, total), total});
    if (!spec_.soft) return;
    if (stamps_.empty() || stamps_.back().time != clock_.now()) stamps_.push_back({clock_.now(), 0});
    stamps_.back().end = total;
}

void Pinned::clear_idle(const RangeSet& covered_bytes, Duration cutoff, Duration /*allowed*/) {
    const auto first_in_use = std::ranges::lower_bound(stamps_, cutoff, {}, &Stamp::time);
    if (first_in_use == stamps_.begin()) return;
    const Bytes each = entries_.bytes_each;
    RangeSet idle;
    covered_bytes.for_each_within({0, first_in_use[-1].end * each}, [&](Range bytes) {
        held_.for_each_within({divide_up(bytes.begin, each), bytes.end / each}, [&](Range part) { idle.add(part); });
    });
    drop(idle, true);
}

void Pinned::drop(const RangeSet& entries, bool by_collection) {
    if (entries.empty()) return;
    for (const Range range : entries) {
        held_.remove(range);
        const Bytes each = entries_.bytes_each;
        if (entries_.die_at_once) memory_.lifetimes.die(source(), {range.begin * each, range.end * each});
    }
    const Count first_held = held_.empty() ? total_ : held_.begin()->begin;
    while (!stamps_.empty() && stamps_.front().end <= first_held) stamps_.pop_front();
    memory_.vm.timeline.emit(PinReleased{spec_.name, entries.size(), by_collection});
}

}  // namespace jvmsim
