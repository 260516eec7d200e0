#include "study/series/moments.hpp"

#include <algorithm>

#include "study/series/gauge.hpp"

namespace jvmsim {
namespace {

/// HotSpot has fewer causes than this. A damaged log may seem to have any number.
constexpr std::size_t most_groups = 24;

bool shares_bucket(const Moments::Group& group, Duration a, Duration b) {
    return group.bucket > 0ns && (a - group.first) / group.bucket >= (b - group.first) / group.bucket;
}

}  // namespace

Moments::Group& Moments::group_of(Kind kind, std::string_view cause) {
    static constexpr std::string_view other = "other causes";
    for (Group& group : groups_) {
        if (group.kind == kind && group.cause == cause) return group;
    }
    if (groups_.size() >= most_groups && cause != other) return group_of(kind, other);
    return groups_.emplace_back(Group{kind, std::string(cause)});
}

void Moments::add(Kind kind, std::string_view cause, Span when, const Event& event, Count weight) {
    Group& group = group_of(kind, cause);
    if (group.events++ == 0) group.first = when.from;
    group.total += when.length();
    if (group.kept.empty() || !shares_bucket(group, group.kept.back().when.from, when.from)) {
        group.kept.push_back({when, event, weight});
        ++size_;
    } else if (Moment& last = group.kept.back(); weight > last.weight) {
        last = {when, event, weight, last.events + 1};
    } else {
        ++last.events;
    }
    if (auto* pause = std::get_if<Pause>(&group.kept.back().event)) pause->cause = group.cause;
    if (auto* blocked = std::get_if<ThreadsBlocked>(&group.kept.back().event)) blocked->loader = group.cause;
    if (size_ > limit_) thin();
}

void Moments::thin() {
    Group& group = *std::ranges::max_element(groups_, {}, [](const Group& each) { return each.kept.size(); });
    const Duration length = std::max(group.kept.back().when.from - group.first, 0ns);
    group.bucket = std::max(group.bucket, bucket_width(length, group.kept.size() * 3 / 4));
    std::vector<Moment> kept;
    for (Moment& moment : group.kept) {
        if (kept.empty() || !shares_bucket(group, kept.back().when.from, moment.when.from)) {
            kept.push_back(std::move(moment));
            continue;
        }
        const Count events = kept.back().events + moment.events;
        if (moment.weight > kept.back().weight) kept.back() = std::move(moment);
        kept.back().events = events;
    }
    size_ -= group.kept.size() - kept.size();
    group.kept = std::move(kept);
}

}  // namespace jvmsim
