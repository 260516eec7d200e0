#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "models/workload/demand.hpp"
#include "models/workload/threads.hpp"

namespace jvmsim {

/// All that decides how fast the leaping activities run and how long their iterations take.
struct Load {
    static constexpr double saturated = -1;

    /// For each activity: iterations a second, 0 if it is not running, or `saturated` if its threads never idle.
    std::vector<double> rates;
    std::vector<OpCost> costs;
    /// Other threads that want a CPU.
    int outsiders = 0;

    auto operator<=>(const Load&) const = default;
};

/// What sampled iterations of one activity went through.
struct Experience {
    Histogram latency;
    /// Seconds spent waiting for loader locks, in all.
    double blocked = 0;

    [[nodiscard]] double mean_blocked() const { return latency.weight() > 0 ? blocked / latency.weight() : 0; }
};

/// One sample. It never changes once it has been handed out.
struct Sample {
    /// For each activity.
    std::vector<Experience> activities;
    Count peak_blocked = 0;
    std::size_t contended_loader = 0;
};

/// The iterations that finish after a pause: first those that queued up, then those that feel its wake.
struct Recovery {
    const Sample* early = nullptr;
    const Sample* late = nullptr;
    std::vector<Count> early_counts;
    std::vector<Count> late_counts;
};

/// A load that stays the same for a while. It is sampled with the exact driver, without touching memory, and only as
/// far as its use justifies: sampling never costs much more than running exactly would have.
class Regime {
public:
    /// Samples are kept in `archive` until the run ends.
    Regime(const Program& program, Load load, int cpus, std::deque<Sample>& archive);
    ~Regime();

    [[nodiscard]] const Demand& demand(std::size_t activity) const { return demands_[activity]; }

    /// Iterations a second: the sampled throughput of a saturated activity, or else its rate.
    [[nodiscard]] double throughput(std::size_t activity);
    /// The share of a CPU that each outsider gets.
    [[nodiscard]] double outsider_speed();
    /// How full the CPUs or the busiest lock are.
    [[nodiscard]] double utilisation();

    /// Times in service, from the sample that measured throughput.
    const Sample& saturated();
    /// Latencies in the steady state, about to stand for so many more iterations.
    const Sample& steady(Count iterations);
    /// Null if the pause is too long to sample. `own`: one of these activities' iterations caused it.
    const Recovery* recovery(Duration pause, bool own);
    /// The threads at a typical moment. `share`, from 0 to 1, picks it.
    [[nodiscard]] std::vector<ThreadState> glimpse(double share) const;

private:
    class Rig;
    struct Episodes;

    [[nodiscard]] double queueing_effort();
    [[nodiscard]] Count iterations_in_flight();
    Rig& random_rig();

    const Program& program_;
    Load load_;
    int cpus_;
    std::deque<Sample>& archive_;
    std::vector<Demand> demands_;
    double variability_ = 0;
    bool random_ = false;

    const Sample* saturated_ = nullptr;
    double outsider_speed_ = 1;
    double utilisation_ = -1;
    std::unique_ptr<Rig> rig_;
    const Sample* steady_ = nullptr;
    Count steady_size_ = 0;
    Count steady_wanted_ = 0;
    Count steady_uses_ = 0;
    std::map<int, std::unique_ptr<Episodes>> episodes_;
};

}  // namespace jvmsim
