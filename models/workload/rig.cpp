#include "models/workload/rig.hpp"

namespace jvmsim {
namespace {

constexpr std::uint64_t sample_stream = 2;
/// A very slow activity beside a very fast one is not waited for beyond this many iterations.
constexpr Count patience = 200'000;

std::vector<Threads::Crew> crews_of(const Program& program, const Load& load, bool even) {
    std::vector<Threads::Crew> crews;
    for (std::size_t activity = 0; activity < load.rates.size(); ++activity) {
        const double rate = load.rates[activity];
        if (rate == 0) continue;
        const bool poisson = program.scenario.activities[activity].poisson && !even;
        crews.push_back({activity, std::nullopt, poisson, 0ns, unlimited});
        if (rate > 0) crews.back().rate = RateCurve({{0ns, rate}});
        // A pool that arrivals have filled is out of step. Threads that start together would pass its locks in rank.
        if (rate < 0 && program.scenario.activities[activity].rate)
            crews.back().ramp = from_seconds(demand_of(program, activity, load.costs).most_locked() / 2);
    }
    return crews;
}

}  // namespace

Regime::Rig::Rig(const Program& program, const Load& load, int cpus, bool even)
    : program_(program),
      load_(load),
      scheduler_(cpus),
      gates_(program.gates(sample_stream, even)),
      threads_(program, crews_of(program, load, even), gates_, scheduler_, *this, {sample_stream, even, true}),
      random_(program.scenario.seed, sample_stream),
      next_method_(program.scenario.methods.size()),
      next_name_(program.ops.size()) {
    scheduler_.set_outsiders(load.outsiders);
    random_.make_even();
}

Action::Done Regime::Rig::perform(std::size_t op, Count units) {
    const OpCost& cost = load_.costs[op];
    const Step& step = *program_.ops[op].step;
    const auto* invoke = std::get_if<Invoke>(&step.action);
    if (invoke == nullptr) {
        if (pause_pending_ && pauses_at_step_) paused_until_ = scheduler_.now() + *std::exchange(pause_pending_, {});
        if (program_.ops[op].kind != Op::Kind::find_class) return {units, cost.nanos};
        return {units, cost.nanos, cost.accessor_share > 0 ? 1 : 0, next_name_[op]++ % program_.ops[op].search.names};
    }
    const Count method = next_method_[invoke->group]++ % program_.scenario.methods[invoke->group].count;
    return {units, cost.nanos, random_.uniform() < cost.accessor_share ? invoke->count : 0, method};
}

Action::Done Regime::Rig::perform_calls(std::size_t op, Count calls) {
    return {calls, real(calls) * inner_nanos(program_, op, load_.costs)};
}

void Regime::Rig::finished(std::size_t activity, Duration latency, Duration blocked) {
    ++total_;
    if (pause_pending_) return;
    const Count position = finished_[activity]++ - quota_[activity];
    Sample* const sample = position < 0 ? first_ : position < then_quota_[activity] ? then_ : nullptr;
    if (sample == nullptr) return;
    sample->activities[activity].latency.add(latency);
    sample->activities[activity].blocked += seconds(blocked);
}

void Regime::Rig::blocked(Span /*when*/, Count threads, std::size_t loader) {
    if (first_ == nullptr || threads <= first_->peak_blocked) return;
    first_->peak_blocked = threads;
    first_->contended_loader = loader;
}

void Regime::Rig::begin_recording(Sample* first, Sample* then) {
    first_ = first;
    then_ = then;
    total_ = 0;
    finished_.assign(load_.rates.size(), 0);
    quota_.assign(load_.rates.size(), unlimited);
    then_quota_.assign(load_.rates.size(), 0);
    for (Sample* sample : {first, then}) {
        if (sample != nullptr) sample->activities.resize(load_.rates.size());
    }
}

template <class Condition>
void Regime::Rig::run_while(Condition condition) {
    while (condition() && scheduler_.next_time() < never) {
        scheduler_.run_until(scheduler_.next_time());
        threads_.run_ready();
    }
}

void Regime::Rig::run(Count iterations, Sample* sample) {
    begin_recording(sample, nullptr);
    run_while([&] { return total_ < iterations; });
}

void Regime::Rig::run_turns(Count turns, Count at_least, Sample* sample) {
    begin_recording(sample, nullptr);
    run_while([&] { return total_ < at_least; });
    for (std::size_t activity = 0; activity < load_.rates.size(); ++activity) {
        if (load_.rates[activity] != Load::saturated) continue;
        const Count wanted = turns * program_.scenario.activities[activity].threads;
        run_while([&] { return finished_[activity] < wanted && total_ < patience + 2 * wanted; });
    }
}

void Regime::Rig::run_pause(Duration length, bool own, const Recovery& counts, Sample& early, Sample& late) {
    // Recording begins with the pause itself: the threads that slept through it finish in the same instant.
    begin_recording(&early, &late);
    quota_ = counts.early_counts;
    then_quota_ = counts.late_counts;
    pause_pending_ = length;
    pauses_at_step_ = own;
    run_while([&] { return own && pause_pending_ && total_ < patience; });
    if (pause_pending_) {
        // Any moment will do, but not always that of an event.
        pauses_at_step_ = false;
        const Duration moment =
            scheduler_.now() + scaled(4 * (scheduler_.next_time() - scheduler_.now()) + length, random_.uniform());
        run_while([&] { return scheduler_.next_time() < moment; });
        scheduler_.run_until(moment);
        scheduler_.freeze_until(moment + length);
        pause_pending_.reset();
    }
    total_ = 0;
    for (std::size_t activity = 0; activity < quota_.size(); ++activity) {
        run_while([&] { return finished_[activity] < quota_[activity] + then_quota_[activity] && total_ < patience; });
    }
}

}  // namespace jvmsim
