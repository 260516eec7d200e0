#include "models/heap/space.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <ranges>
#include <utility>

namespace jvmsim {

void Space::add(const Cohort& cohort) {
    if (cohort.bytes.empty()) return;
    used_ += cohort.bytes.size();
    const auto position = [](const Cohort& held) { return std::pair(held.source, held.bytes.begin); };
    const auto next = std::ranges::upper_bound(cohorts_, position(cohort), {}, position);
    const auto touch = [](const Cohort& a, const Cohort& b) {
        return a.source == b.source && a.bytes.end == b.bytes.begin;
    };
    const bool joins_previous = next != cohorts_.begin() && touch(next[-1], cohort);
    const bool joins_next = next != cohorts_.end() && touch(cohort, *next);
    if (joins_previous) {
        next[-1].bytes.end = joins_next ? next->bytes.end : cohort.bytes.end;
        if (joins_next) cohorts_.erase(next);
    } else if (joins_next) {
        next->bytes.begin = cohort.bytes.begin;
    } else {
        cohorts_.insert(next, cohort);
    }
}

Census Space::live(const Lifetimes& lifetimes) const {
    Census census;
    for (const Cohort& cohort : cohorts_) {
        const Bytes bytes = lifetimes.live(cohort);
        census += {bytes, ratio(bytes, lifetimes.object_size(cohort.source))};
    }
    return census;
}

double Space::live_share_of_oldest(const Lifetimes& lifetimes) const {
    Bytes live = 0;
    for (const auto& [source, bytes] : cohorts_)
        live += bytes.size() * lifetimes.live({source, {bytes.begin, bytes.begin + 1}});
    return ratio(live, used_);
}

double Space::widest_live_share(const Lifetimes& lifetimes) const {
    double widest = 0;
    for (const Cohort& cohort : cohorts_) widest = std::max(widest, ratio(lifetimes.live(cohort), cohort.bytes.size()));
    return widest;
}

Census Space::sweep(const Lifetimes& lifetimes) {
    boost::container::small_vector<Cohort, 16> survivors;
    Census census;
    for (const Cohort& cohort : cohorts_) {
        lifetimes.for_each_live_part(cohort, [&](const Cohort& part) {
            survivors.push_back(part);
            census += {part.bytes.size(), ratio(part.bytes.size(), lifetimes.object_size(part.source))};
        });
    }
    cohorts_.assign(survivors.begin(), survivors.end());
    used_ = census.bytes;
    return census;
}

void Space::move_all_to(Space& other) {
    for (const Cohort& cohort : cohorts_) other.add(cohort);
    clear();
}

void Space::move_to(Space& other, Bytes most) {
    if (most >= used_) return move_all_to(other);
    const Bytes crumb = most / 16;
    Bytes unvisited = used_;
    for (auto cohort = cohorts_.begin(); cohort != cohorts_.end() && most > 0;) {
        Bytes size = 0;
        auto end = cohort;
        for (; end != cohorts_.end() && end->source == cohort->source; ++end) size += end->bytes.size();
        // A crumb moves whole, or repeated moves would grind long-lived cohorts into ever more pieces.
        const Bytes wanted = size <= crumb ? size : scaled(most, ratio(size, unvisited));
        Bytes share = std::clamp(wanted, most - (unvisited - size), most);
        unvisited -= size;
        most -= share;
        used_ -= share;
        for (; share > 0; ++cohort) {
            const Bytes part = std::min(share, cohort->bytes.size());
            other.add({cohort->source, {cohort->bytes.begin, cohort->bytes.begin + part}});
            cohort->bytes.begin += part;
            share -= part;
        }
        cohort = end;
    }
    drop_empty();
}

Bytes Space::move_newest_to(Space& other, SourceId source, Bytes most) {
    Bytes moved = 0;
    for (Cohort& cohort : std::views::reverse(cohorts_)) {
        if (cohort.source != source) continue;
        const Bytes part = std::min(cohort.bytes.size(), most - moved);
        other.add({source, {cohort.bytes.end - part, cohort.bytes.end}});
        cohort.bytes.end -= part;
        moved += part;
    }
    used_ -= moved;
    drop_empty();
    return moved;
}

void Space::drop_empty() {
    std::erase_if(cohorts_, [](const Cohort& cohort) { return cohort.bytes.empty(); });
}

}  // namespace jvmsim
