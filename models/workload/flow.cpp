#include "models/workload/flow.hpp"

#include <cmath>

namespace jvmsim {
namespace {

/// How much of a pause a sleeping thread would have slept through anyway.
double slept_through(const Wait& sleep, double pause) {
    const double mean = seconds(sleep.time);
    if (mean <= 0) return 0;
    if (sleep.exponential) return -mean * std::expm1(-pause / mean);
    return pause < mean ? pause - pause * pause / (2 * mean) : mean / 2;
}

/// Cuts the first `part` of `all` iterations off a span.
Span cut(Span& rest, Count part, Count all) {
    const Span first{rest.from, rest.from + scaled(rest.length(), ratio(part, all))};
    rest.from = first.to;
    return first;
}

}  // namespace

double Flow::due(Duration time) const {
    if (time < spec_.start) return 0;
    return spec_.rate ? std::min(spec_.rate->total_by(time - spec_.start), real(spec_.count)) : real(spec_.count);
}

double Flow::offered(Duration now) const {
    if (done() || now < spec_.start) return 0;
    if (!spec_.rate) return Load::saturated;
    return due(now) < real(spec_.count) ? spec_.rate->rate_at(now - spec_.start) : 0;
}

Duration Flow::time_after(Count iterations, Duration now, const Pace& pace) const {
    if (pace.per_second <= 0) return never;
    const double left = real(taken_ + iterations) - progress_ + tolerance / 8;
    return now + from_seconds(std::max(left, 0.0) / pace.per_second) + 1ns;
}

Duration Flow::next_change(Duration now, const Pace& pace) const {
    if (done()) return never;
    if (now < spec_.start) return spec_.start;
    Duration next = spec_.count < unlimited ? time_after(spec_.count - taken_, now, pace) : never;
    if (!spec_.rate) return next;
    next = std::min(next, spec_.start + spec_.rate->next_change(now - spec_.start));
    const double gain = pace.per_second - offered(now);
    if (pace.saturated && gain > 0) next = std::min(next, now + from_seconds((due(now) - progress_) / gain) + 1ns);
    return pace.saturated && spec_.timeout < never ? std::min(next, next_change_of_shedding(now, pace)) : next;
}

Duration Flow::next_change_of_shedding(Duration now, const Pace& pace) const {
    const Duration head = now - spec_.timeout - spec_.start;
    if (head < 0ns) return spec_.start + spec_.timeout;
    const Duration change = spec_.start + spec_.timeout + spec_.rate->next_change(head);
    const double loss = spec_.rate->rate_at(head) - pace.per_second;
    if (loss <= 0 || overdue(now) > -2) return change;
    return std::min(change, now + from_seconds(-overdue(now) / loss) + 1ns);
}

void Flow::note_busy(Duration now, const Pace& pace) {
    if (!spec_.first_threads || pace.per_second <= 0) return;
    const double in_flight = pace.per_second * pace.now->demand(activity_).service();
    // Over a long run, random arrivals reach about four deviations above their mean.
    const double peak = in_flight + (spec_.poisson ? 4 * std::sqrt(in_flight) : 0) + due(now) - progress_;
    most_busy_ = std::max(most_busy_, whole(std::ceil(peak)));
}

void Flow::shed(Span stretch) {
    const Count given_up = whole(overdue(stretch.to));
    shedding_ = shedding_ && given_up >= 0;
    if (given_up <= 0) return;
    progress_ += real(given_up);
    taken_ += given_up;
    accounted_ += given_up;
    timeline_.emit(stretch, IterationsTimedOut{spec_.name, given_up});
}

Count Flow::advance(Span stretch, const Pace& pace) {
    const bool times_out = spec_.rate && spec_.timeout < never;
    shedding_ = times_out && overdue(stretch.from) > -2;
    note_busy(stretch.from, pace);
    const double reach = pace.saturated ? progress_ + pace.per_second * seconds(stretch.length()) : real(unlimited);
    if (pace.per_second > 0) progress_ = std::max(progress_, std::min(reach, due(stretch.to)));
    note_busy(stretch.to, pace);
    if (times_out) shed(stretch);
    // Far into a run, the curve's own rounding is larger than the tolerance.
    const Count reached = std::max(taken_, std::min(whole(progress_ * (1 + 1e-15) + tolerance), spec_.count));
    return reached - std::exchange(taken_, reached);
}

void Flow::give_back(Count iterations) {
    taken_ -= iterations;
    progress_ -= real(iterations);
}

void Flow::paused(Span pause, const Pace& pace, const Recovery* recovery) {
    const bool covered = recovery != nullptr && recovery->early_counts[activity_] > 0;
    early_left_ = covered ? recovery->early_counts[activity_] : 0;
    late_left_ = covered ? recovery->late_counts[activity_] : 0;
    if (covered) {
        early_ = recovery->early;
        late_ = recovery->late;
    }
    if (pace.per_second <= 0) return;
    const Demand& demand = pace.now->demand(activity_);
    const double in_flight = pace.saturated ? spec_.threads : pace.per_second * demand.service();
    const double asleep = in_flight > 0 ? std::min(pace.per_second * demand.sleep / in_flight, 1.0) : 0;
    // Sleeping on through a pause gains time only if the CPUs and locks can take the rush that follows.
    const double slack = std::clamp((1 - pace.now->utilisation()) * 5, 0.0, 1.0);
    const double gained = asleep * slack * slept_through(demand.main_sleep, seconds(pause.length()));
    if (pace.saturated) progress_ = std::max(progress_, std::min(progress_ + pace.per_second * gained, due(pause.to)));
    if (covered) return;
    if (!spec_.rate || !pace.saturated) {
        const Duration held_up = pause.length() - from_seconds(gained);
        const Count count = whole(in_flight + 0.5);
        delay_ = held_up + (count > 0 ? scaled(delay_, ratio(std::min(delayed_, count), count)) : 0ns);
        delayed_ = count;
    }
    if (threads_blocked_ > 0 && pace.saturated) {
        const LoaderSpec& loader = scenario_.loaders[pace.now->saturated().contended_loader];
        const Span within{pause.from, std::min(pause.to, timeline_.end())};
        timeline_.emit(within, ThreadsBlocked{loader.name, loader.parallel_capable,
                                              scaled(within.length(), threads_blocked_), whole(threads_blocked_)});
    }
}

void Flow::account(Count iterations, Span when, const Pace& pace) {
    while (iterations > 0) {
        Count part = iterations;
        if (early_left_ > 0 || late_left_ > 0) {
            Count& left = early_left_ > 0 ? early_left_ : late_left_;
            part = std::min(part, left);
            emit(part, cut(when, part, iterations), &left == &early_left_ ? *early_ : *late_, pace, {}, 1);
            left -= part;
        } else if (spec_.rate && (pace.saturated || wait_of(real(accounted_ + part), when.to) >
                                                        1us + from_seconds(1 / pace.per_second))) {
            // The wait is a straight line only while the iterations came at one rate.
            const Duration came = spec_.rate->time_of(real(accounted_) + 0.5);
            const Duration change = spec_.rate->next_change(came);
            if (change < never) part = std::clamp<Count>(whole(spec_.rate->total_by(change)) - accounted_, 1, part);
            account_backlog(part, cut(when, part, iterations), pace);
            delayed_ = 0;
        } else {
            if (delayed_ > 0) part = std::min(part, delayed_);
            const Duration wait = delayed_ > 0 ? delay_ : 0ns;
            emit(part, cut(when, part, iterations), pace.now->steady(part), pace,
                 {.first_wait = wait, .last_wait = wait}, 1);
            delayed_ = std::max<Count>(delayed_ - part, 0);
        }
        iterations -= part;
    }
}

Duration Flow::wait_of(double iteration, Duration finished) const {
    return std::max(finished - spec_.start - spec_.rate->time_of(std::max(iteration - tolerance, 0.0)), 0ns);
}

void Flow::account_backlog(Count iterations, Span when, const Pace& pace) {
    const double step = real(when.length().count()) / real(iterations);
    if (shedding_)
        return emit(iterations, when, pace.now->saturated(), pace,
                    {.first_wait = spec_.timeout, .last_wait = spec_.timeout}, 1);
    const Duration first = wait_of(real(accounted_ + 1), when.from + from_nanos(step));
    const Duration last = wait_of(real(accounted_ + iterations), when.to);
    const Sample* const at_rest = pace.overloaded ? nullptr : &pace.at_rest->steady(std::min<Count>(iterations, 64));
    const Duration usual = at_rest != nullptr ? at_rest->activities[activity_].latency.mean()
                                              : from_seconds(pace.now->demand(activity_).service());
    if (at_rest != nullptr && (!pace.saturated || std::max(first, last) < usual)) {
        return emit(iterations, when, *at_rest, pace, {.first_wait = first, .last_wait = last}, 1);
    }
    // While the pool has idle threads, the backlog is inside it: on the CPUs or at a lock, not in the queue.
    const Sample& full_pool = pace.now->saturated();
    const Duration full_time = std::max(full_pool.activities[activity_].latency.mean(), 1ns);
    const Duration room = std::max(full_time - usual, 0ns);
    const Count pieces = std::min(first, last) < room ? std::min<Count>(iterations, 8) : 1;
    for (Count piece = 0, left = iterations; piece < pieces; ++piece) {
        const Duration from = first + scaled(last - first, ratio(piece, pieces));
        const Duration to = first + scaled(last - first, ratio(piece + 1, pieces));
        const Duration inside = std::min({from, to, room});
        const Count part = left / (pieces - piece);
        const double fill = room > 0ns ? std::min(ratio((from + to) / 2, room), 1.0) : 1;
        emit(part, cut(when, part, left), full_pool, pace,
             {.stretch = ratio(usual + inside, full_time), .first_wait = from - inside, .last_wait = to - inside},
             fill);
        left -= part;
    }
}

/// `fill`: how full the pool is, compared with the sample's.
void Flow::emit(Count iterations, Span when, const Sample& sample, const Pace& pace, IterationsFinished shape,
                double fill) {
    const Experience& seen = sample.activities[activity_];
    shape.iterations = iterations;
    shape.service = &seen.latency;
    if (seen.latency.weight() == 0) {
        const Duration service = from_seconds(pace.now->demand(activity_).service());
        if (unloaded_.empty() || unloaded_.back().mean() != service) unloaded_.emplace_back().add(service);
        shape.service = &unloaded_.back();
        shape.stretch = 1;
    }
    accounted_ += iterations;
    timeline_.emit(when, shape);
    threads_blocked_ = seen.mean_blocked() * fill * pace.per_second;
    if (seen.blocked <= 0) return;
    const LoaderSpec& loader = scenario_.loaders[sample.contended_loader];
    timeline_.emit(when, ThreadsBlocked{loader.name, loader.parallel_capable,
                                        from_seconds(seen.mean_blocked() * fill * real(iterations)),
                                        whole(std::ceil(real(sample.peak_blocked) * fill))});
}

}  // namespace jvmsim
