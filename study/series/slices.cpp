#include "study/series/slices.hpp"

#include <algorithm>

namespace jvmsim {

std::size_t Slices::reach(Duration time) {
    if (slices_.empty()) origin_ = time;
    // A slice holds its end, so that a run which ends on an edge has no empty last slice.
    const Duration offset = std::max(time - origin_ - 1ns, 0ns);
    const auto reached = static_cast<Count>(slices_.size());
    if (offset < width_ * reached && offset >= width_ * (reached - 1)) return slices_.size() - 1;
    while (offset / width_ >= static_cast<Count>(limit_)) merge_pairs();
    const auto index = static_cast<std::size_t>(offset / width_);
    if (index >= slices_.size()) slices_.resize(index + 1);
    return index;
}

void Slices::merge_pairs() {
    width_ *= 2;
    std::vector<Slice> merged((slices_.size() + 1) / 2);
    for (std::size_t index = 0; index < slices_.size(); ++index) {
        const Slice& part = slices_[index];
        Slice& both = merged[index / 2];
        both.paused += part.paused;
        both.on_cpu += part.on_cpu;
        both.blocked += part.blocked;
        both.blocked_peak = std::max(both.blocked_peak, part.blocked_peak);
        both.latency.add(part.latency, part.latency.weight());
    }
    slices_ = std::move(merged);
}

template <class Visit>
void Slices::spread(Span when, Visit visit) {
    if (slices_.empty()) reach(when.from);
    const std::size_t last = reach(when.to);
    double from = 0;
    for (std::size_t index = when.length() > 0ns ? reach(when.from + 1ns) : last; index < last; ++index) {
        const double to = ratio(origin_ + width_ * static_cast<Count>(index + 1) - when.from, when.length());
        visit(slices_[index], from, to);
        from = to;
    }
    visit(slices_[last], from, 1.0);
}

void Slices::add(Span when, double Slice::* sum, double amount) {
    spread(when, [&](Slice& slice, double from, double to) { slice.*sum += amount * (to - from); });
}

void Slices::add(Span when, const ThreadsBlocked& blocked) {
    spread(when, [&](Slice& slice, double from, double to) {
        slice.blocked += seconds(blocked.thread_time) * (to - from);
        slice.blocked_peak = std::max(slice.blocked_peak, blocked.peak);
    });
}

void Slices::add(Span when, const IterationsFinished& batch) {
    if (batch.iterations <= 0) return;
    const double iterations = real(batch.iterations);
    if (batch.stretch == 1 && batch.first_wait == 0ns && batch.last_wait == 0ns) {
        return spread(when, [&](Slice& slice, double from, double to) {
            slice.latency.add(*batch.service, iterations * (to - from));
        });
    }
    std::vector<Histogram::Point>& outline = outlines_[batch.service];
    if (outline.empty()) outline = batch.service->outline();
    const Duration change = batch.last_wait - batch.first_wait;
    spread(when, [&](Slice& slice, double from, double to) {
        for (const Histogram::Point& point : outline) {
            const Duration first = scaled(point.time, batch.stretch) + batch.first_wait;
            slice.latency.add_ramp(first + scaled(change, from), first + scaled(change, to),
                                   iterations * (to - from) * point.share);
        }
    });
}

}  // namespace jvmsim
