#include "sim/rate_curve.hpp"

#include <algorithm>
#include <cmath>

namespace jvmsim {

RateCurve::RateCurve(std::vector<Step> steps, Duration period) : steps_(std::move(steps)), period_(period) {
    if (steps_.front().at > 0ns) steps_.insert(steps_.begin(), {0ns, period == never ? 0 : steps_.back().per_second});
    for (std::size_t step = 0; step < steps_.size(); ++step) {
        totals_.push_back(per_period_);
        const Duration end = step + 1 < steps_.size() ? steps_[step + 1].at : period_;
        per_period_ += steps_[step].per_second * seconds(end - steps_[step].at);
    }
}

std::size_t RateCurve::step_at(Duration time) const {
    if (steady()) return 0;
    return static_cast<std::size_t>(std::ranges::upper_bound(steps_, time % period_, {}, &Step::at) - steps_.begin()) -
           1;
}

double RateCurve::rate_at(Duration time) const { return steps_[step_at(time)].per_second; }

RateCurve RateCurve::from(Duration start) const {
    std::vector<Step> steps{{0ns, rate_at(start)}};
    for (Duration at = next_change(start); at < never && at - start < period_; at = next_change(at)) {
        steps.push_back({at - start, rate_at(at)});
    }
    return RateCurve(std::move(steps), period_);
}

Duration RateCurve::next_change(Duration time) const {
    if (steady()) return never;
    const std::size_t next = step_at(time) + 1;
    return time - time % period_ + (next < steps_.size() ? steps_[next].at : period_);
}

double RateCurve::total_by(Duration time) const {
    if (steady()) return steps_[0].per_second * seconds(time);
    const std::size_t step = step_at(time);
    return real(time / period_) * per_period_ + totals_[step] +
           steps_[step].per_second * seconds(time % period_ - steps_[step].at);
}

Duration RateCurve::time_of(double total) const {
    if (per_period_ <= 0) return never;
    if (steady()) return from_seconds(total / steps_[0].per_second);
    const double periods = std::floor(total / per_period_);
    const double within = std::max(total - periods * per_period_, 0.0);
    const auto step = static_cast<std::size_t>(std::ranges::upper_bound(totals_, within) - totals_.begin()) - 1;
    const double rate = steps_[step].per_second;
    const Duration offset = rate > 0 ? steps_[step].at + from_seconds((within - totals_[step]) / rate) : period_;
    return std::min(scaled(period_, periods) + offset, never);
}

}  // namespace jvmsim
