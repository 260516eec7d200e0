#include "models/workload/regime.hpp"

#include <cmath>

#include "models/workload/rig.hpp"

namespace jvmsim {
namespace {

constexpr double most_sampled = 2e6;
constexpr double most_in_recovery = 20'000;
/// Pauses within about 2% of each other share a sample.
constexpr double buckets_per_doubling = 16;

}  // namespace

struct Regime::Episodes {
    Recovery recovery;
    Duration pause{};
    Count sampled = 0;
    Count wanted = 0;
    Count uses = 0;
};

Regime::Regime(const Program& program, Load load, int cpus, std::deque<Sample>& archive)
    : program_(program), load_(std::move(load)), cpus_(cpus), archive_(archive) {
    for (std::size_t activity = 0; activity < load_.rates.size(); ++activity) {
        demands_.push_back(load_.rates[activity] == 0 ? Demand{} : demand_of(program, activity, load_.costs));
        variability_ = std::max(variability_, demands_.back().variability);
        random_ = random_ || demands_.back().random;
    }
}

Regime::~Regime() = default;

const Sample& Regime::saturated() {
    if (saturated_ != nullptr) return *saturated_;
    Rig rig(program_, load_, cpus_, true);
    const Count size = whole(std::min(100 + 1500 * variability_, most_sampled / 10));
    const bool locks = std::ranges::any_of(demands_, [](const Demand& each) { return each.most_locked() > 0; });
    rig.run_turns(locks ? 2 : 1, size / 8, nullptr);
    const Duration from = rig.scheduler().now();
    const Duration served = rig.scheduler().served();
    Sample& sample = archive_.emplace_back();
    rig.run_turns(variability_ > 0.01 ? 8 : 2, size, &sample);
    if (rig.scheduler().now() > from)
        outsider_speed_ = ratio(rig.scheduler().served() - served, rig.scheduler().now() - from);
    return *(saturated_ = &sample);
}

double Regime::throughput(std::size_t activity) {
    if (load_.rates[activity] != Load::saturated) return load_.rates[activity];
    // Little's law: every thread is always in an iteration.
    const Histogram& service = saturated().activities[activity].latency;
    const double time = service.weight() > 0 ? seconds(service.mean()) : demands_[activity].service() / outsider_speed_;
    return program_.scenario.activities[activity].threads / std::max(time, 1e-9);
}

double Regime::outsider_speed() {
    if (load_.outsiders == 0) return 1;
    saturated();
    return std::max(outsider_speed_, 1e-6);
}

double Regime::utilisation() {
    if (utilisation_ >= 0) return utilisation_;
    std::vector<double> locks(program_.scenario.loaders.size());
    double cpu = 0;
    for (std::size_t activity = 0; activity < demands_.size(); ++activity) {
        const Demand& demand = demands_[activity];
        cpu += throughput(activity) * demand.cpu;
        for (std::size_t loader = 0; loader < demand.locked.size(); ++loader)
            locks[loader] += throughput(activity) * demand.locked[loader];
    }
    return utilisation_ =
               std::max(cpu / std::max(cpus_ - load_.outsiders * outsider_speed(), 1e-3), std::ranges::max(locks));
}

/// How many times longer a queue takes to settle, and a sample must be, than at a light load.
double Regime::queueing_effort() {
    const bool shares_with_saturated = std::ranges::count(load_.rates, Load::saturated) > 0;
    double busiest = shares_with_saturated ? 0.5 : utilisation();
    for (std::size_t activity = 0; activity < demands_.size(); ++activity) {
        const double busy_threads = std::max(load_.rates[activity], 0.0) * demands_[activity].service();
        busiest = std::max(busiest, busy_threads / program_.scenario.activities[activity].threads);
    }
    return 1 / (1 - std::min(busiest, 0.99));
}

Count Regime::iterations_in_flight() {
    double total = 0;
    for (std::size_t activity = 0; activity < demands_.size(); ++activity) {
        total += load_.rates[activity] == Load::saturated ? program_.scenario.activities[activity].threads
                                                          : load_.rates[activity] * demands_[activity].service();
    }
    return whole(total) + 1;
}

Regime::Rig& Regime::random_rig() {
    if (!rig_) {
        rig_ = std::make_unique<Rig>(program_, load_, cpus_, false);
        rig_->run(3 * iterations_in_flight() + 8, nullptr);
    }
    return *rig_;
}

const Sample& Regime::steady(Count iterations) {
    steady_uses_ += iterations;
    if (steady_ == nullptr) {
        const double effort = queueing_effort();
        const double size = random_ ? 8000 * (1 + variability_) * effort * effort : 64 + 1000 * variability_;
        steady_wanted_ = whole(std::min(size, most_sampled)) + 4 * iterations_in_flight();
    } else if (steady_size_ >= steady_wanted_ || steady_uses_ <= steady_size_) {
        return *steady_;
    }
    const Count size = std::min(std::max<Count>(4 * steady_uses_, 256), steady_wanted_);
    Sample& sample = archive_.emplace_back(steady_ != nullptr ? *steady_ : Sample{});
    random_rig().run(size - std::exchange(steady_size_, size), &sample);
    return *(steady_ = &sample);
}

const Recovery* Regime::recovery(Duration pause, bool own) {
    const auto bucket = static_cast<int>(std::lround(std::log2(real(pause.count())) * buckets_per_doubling));
    std::unique_ptr<Episodes>& known = episodes_[2 * bucket + (own ? 1 : 0)];
    if (!known) {
        known = std::make_unique<Episodes>();
        known->pause = from_nanos(std::exp2(bucket / buckets_per_doubling));
        const double effort = queueing_effort();
        double total = 0;
        double in_episode = 0;
        for (std::size_t activity = 0; activity < demands_.size(); ++activity) {
            const double rate = std::max(load_.rates[activity], 0.0);
            const double in_flight = rate * demands_[activity].service() * effort;
            const double queued = rate * seconds(known->pause) * effort;
            const double wake =
                queued / 4 + in_flight + (random_ ? 2 * effort * effort + 2 * std::sqrt(queued) * effort : 0);
            known->recovery.early_counts.push_back(rate > 0 ? whole(queued + in_flight) + 1 : 0);
            known->recovery.late_counts.push_back(rate > 0 ? whole(wake) + 1 : 0);
            total += rate > 0 ? queued + in_flight + wake + 2 : 0;
            in_episode += throughput(activity) * (rate > 0 ? 0 : seconds(known->pause) * effort);
        }
        const bool affordable = total > 0 && total + in_episode < most_in_recovery;
        if (affordable)
            known->wanted = random_ ? std::max<Count>(whole(1500 * effort / (total + in_episode)), 3) : own ? 1 : 4;
    }
    if (known->wanted == 0) return nullptr;
    if (++known->uses > known->sampled && known->sampled < known->wanted) {
        Recovery& recovery = known->recovery;
        Sample& early = archive_.emplace_back(recovery.early != nullptr ? *recovery.early : Sample{});
        Sample& late = archive_.emplace_back(recovery.late != nullptr ? *recovery.late : Sample{});
        for (const Count target = std::min(4 * known->uses - 3, known->wanted); known->sampled < target;
             ++known->sampled) {
            random_rig().run_pause(known->pause, own, recovery, early, late);
        }
        recovery.early = &early;
        recovery.late = &late;
    }
    return &known->recovery;
}

}  // namespace jvmsim
