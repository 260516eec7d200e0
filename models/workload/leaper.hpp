#pragma once

#include <map>

#include "models/workload/application.hpp"
#include "models/workload/flow.hpp"

namespace jvmsim {

/// The default driver, for activities with many short iterations. It moves them all together to the next thing that
/// matters (eden full, the mark, an inflation, a rate change, an emptied backlog) and runs the iteration that crosses
/// it singly. Its cost follows the JVM's events, not the application's requests.
class Leaper {
public:
    Leaper(Application& application, const std::vector<std::size_t>& activities);

    [[nodiscard]] bool empty() const { return flows_.empty(); }
    [[nodiscard]] bool done() const { return std::ranges::all_of(flows_, &Flow::done); }

    struct Plan {
        Duration stop;
        /// The share of a CPU that each outsider gets until then.
        double outsider_speed;
    };

    /// How far the next leap may go, while so many other threads want a CPU.
    Plan plan(int outsiders);

    /// Runs the iterations up to `time`, which is no later than planned. False if an error has ended the run.
    bool leap_to(Duration time);

    /// At the end of the run: iterations that wait inside a pool have made their opening calls already.
    void begin_those_under_way();

    /// Its threads as they might be now, from a sample of the present load.
    std::vector<ThreadState> states(int outsiders);

    /// Takes note of any time for which the world has been stopped.
    void absorb_pause() { absorb_pause(false); }

private:
    struct Limits {
        /// For each flow: the iterations that may be run together, and the share of the heap's room that one takes.
        std::vector<double> iterations;
        std::vector<double> heap_share;
        /// Room kept back for steps that run only now and then.
        double heap_margin = 0;
        Duration time = never;
    };

    void look_ahead();
    void look_ahead(std::size_t flow, std::size_t op);
    [[nodiscard]] int crowding(int outsiders) const;
    [[nodiscard]] Duration next_threshold() const;
    Regime& regime_for(const Load& load);
    /// Finds which flows are saturated under `load`, given that those already marked so are.
    Regime& settle(Load& load);
    const std::vector<Pace>& paces_for(const Load& offered, const std::vector<bool>& behind);
    void absorb_pause(bool own);

    Application& application_;
    Timeline& timeline_;
    std::vector<Flow> flows_;
    Duration now_{};
    Load load_;
    std::vector<bool> behind_;
    Limits limits_;
    std::deque<Sample> archive_;
    std::map<Load, Regime> regimes_;
    using PacesByBacklog = std::map<std::vector<bool>, std::vector<Pace>>;
    std::map<Load, PacesByBacklog> paces_;
    const std::pair<const Load, PacesByBacklog>* last_paces_ = nullptr;
    const std::vector<Pace>* current_ = nullptr;
};

/// The activities for which leaping is both worthwhile and accurate. The others run on the exact driver, beside them.
std::vector<std::size_t> activities_to_leap(const Application& application);

}  // namespace jvmsim
