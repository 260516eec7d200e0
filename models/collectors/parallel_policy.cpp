#include "models/collectors/parallel_policy.hpp"

#include "models/flags/ergonomics.hpp"

namespace jvmsim {
namespace {

constexpr Bytes alignment = space_alignment(CollectorKind::parallel);

Bytes aligned(Bytes size) { return std::max(align_up(size, alignment), alignment); }

}  // namespace

AdaptiveSizePolicy::AdaptiveSizePolicy(const FlagValues& flags, Bytes eden, Bytes survivor, Bytes old)
    : flags_(flags), eden_(eden), survivor_(survivor), headroom_(std::min(eden, old)) {}

void AdaptiveSizePolicy::record_pause(bool full, Span pause, bool sampled) {
    History& history = full ? major_ : minor_;
    if (sampled) {
        history.pause.add(seconds(pause.length()));
        history.interval.add(seconds(pause.to - history.last_end));
        history.cost.add(ratio(pause.length(), pause.to - history.last_end));
    }
    history.last_end = pause.to;
}

void AdaptiveSizePolicy::record_survivors(Bytes survived, Bytes promoted, bool overflowed) {
    survived_.add(real(overflowed ? survived + promoted : survived));
}

Count AdaptiveSizePolicy::adapt_survivors(Count threshold, bool overflowed, Bytes limit) {
    if (!ready()) return threshold;
    const Bytes wanted = aligned(whole(survived_.padded()));
    survivor_ = std::min(wanted, limit);
    if (overflowed || wanted > limit || minor_.cost.mean() > 1.1 * major_.cost.mean()) {
        return threshold > 1 ? threshold - 1 : threshold;
    }
    const bool full_costs_more = major_.cost.mean() > 1.1 * minor_.cost.mean();
    return full_costs_more && threshold < flags_.integer("MaxTenuringThreshold") ? threshold + 1 : threshold;
}

bool AdaptiveSizePolicy::misses_pause_goal() const {
    return std::max(minor_.pause.padded(), major_.pause.padded()) > flags_["MaxGCPauseMillis"] / 1000;
}

bool AdaptiveSizePolicy::misses_throughput_goal(Duration now) const {
    // The cost of full collections fades once they are long overdue.
    const double overdue = seconds(now - major_.last_end) / (10 * major_.interval.mean());
    const double major_cost = major_.cost.mean() / (overdue > 1 ? overdue : 1);
    return minor_.cost.mean() + major_cost > 1 / (1 + flags_["GCTimeRatio"]);
}

Bytes AdaptiveSizePolicy::adapted(Bytes size, const History& history, Bytes other, Duration now) const {
    const Bytes decrement = size / 20;
    if (misses_pause_goal()) {
        const bool is_longer = history.pause.padded() >= std::max(minor_.pause.padded(), major_.pause.padded());
        return is_longer ? size - align_down(decrement, alignment) : size;
    }
    if (misses_throughput_goal(now)) {
        return size + scaled(aligned(size / 100 * (20 + history.supplement)), history.cost.mean() / cost());
    }
    return ready() ? size - scaled(decrement, ratio(size, size + other)) : size;
}

void AdaptiveSizePolicy::adapt_eden(Bytes live, Bytes current, Bytes limit, Duration now) {
    eden_live_.add(real(live));
    eden_ = aligned(adapted(current, minor_, headroom_, now));
    if (eden_ > align_down(limit, alignment)) eden_ = std::max(align_down(limit, alignment), current);
}

void AdaptiveSizePolicy::adapt_headroom(Bytes old_live, Bytes old_limit, Bytes eden, Duration now) {
    old_live_.add(real(old_live));
    const Bytes limit = align_down(std::max(old_limit - whole(old_live_.mean()), headroom_), alignment);
    headroom_ = std::min(aligned(adapted(headroom_, major_, eden, now)), limit);
}

void AdaptiveSizePolicy::decay_growth(bool full) {
    History& history = full ? major_ : minor_;
    if (history.pause.samples() % (full ? 2 : 8) == 0) history.supplement /= 2;
}

}  // namespace jvmsim
