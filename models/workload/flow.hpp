#pragma once

#include "models/timeline.hpp"
#include "models/workload/regime.hpp"

namespace jvmsim {

/// How an activity runs for the moment.
struct Pace {
    /// What holds while every backlog stays as it is, and what would hold were there none.
    Regime* now;
    Regime* at_rest;
    double per_second;
    bool saturated;
    /// Its arrivals alone would saturate it.
    bool overloaded;
};

/// An activity as a fluid: a curve of iterations due, and one of iterations done. The gap between them is the backlog
/// one way and the wait the other. Poisson arrivals are taken at their mean; their queueing is in the samples.
class Flow {
public:
    Flow(const Scenario& scenario, std::size_t activity, Timeline& timeline)
        : scenario_(scenario), spec_(scenario.activities[activity]), activity_(activity), timeline_(timeline) {}

    [[nodiscard]] std::size_t activity() const { return activity_; }
    [[nodiscard]] bool done() const { return taken_ >= spec_.count; }

    /// Its arrival rate, or Load::saturated if it runs back to back.
    [[nodiscard]] double offered(Duration now) const;
    [[nodiscard]] bool behind(Duration now) const { return spec_.rate && due(now) - progress_ > tolerance; }

    [[nodiscard]] Count under_way(Duration now) const {
        return std::clamp<Count>(whole(due(now) - progress_), 0, spec_.threads - 1);
    }

    /// The most of its threads that have been busy at once.
    [[nodiscard]] Count most_busy() const { return most_busy_; }

    /// When its rate changes, its backlog empties or its count is reached.
    [[nodiscard]] Duration next_change(Duration now, const Pace& pace) const;
    /// When it will have done so many more iterations.
    [[nodiscard]] Duration time_after(Count iterations, Duration now, const Pace& pace) const;

    /// Moves on, and says how many whole iterations that was.
    Count advance(Span stretch, const Pace& pace);
    /// The last so many of them did not run after all.
    void give_back(Count iterations);

    /// Emits the latency and blocked time of iterations that finished over `when`.
    void account(Count iterations, Span when, const Pace& pace);
    void skip(Count iterations) { accounted_ += iterations; }

    /// `recovery` is null if the fluid curves must tell what the pause did.
    void paused(Span pause, const Pace& pace, const Recovery* recovery);

private:
    static constexpr double tolerance = 1e-3;

    [[nodiscard]] double due(Duration time) const;
    /// How many have waited for a thread for longer than the timeout; negative while the queue is shorter than that.
    [[nodiscard]] double overdue(Duration time) const { return due(time - spec_.timeout) - spec_.threads - progress_; }
    [[nodiscard]] Duration next_change_of_shedding(Duration now, const Pace& pace) const;
    void note_busy(Duration now, const Pace& pace);
    void shed(Span stretch);
    [[nodiscard]] Duration wait_of(double iteration, Duration finished) const;
    void emit(Count iterations, Span when, const Sample& sample, const Pace& pace, IterationsFinished shape,
              double fill);
    void account_backlog(Count iterations, Span when, const Pace& pace);

    const Scenario& scenario_;
    const Activity& spec_;
    std::size_t activity_;
    Timeline& timeline_;
    double progress_ = 0;
    Count taken_ = 0;
    Count accounted_ = 0;
    Count most_busy_ = 0;
    /// Those that end now waited as long as the timeout allows.
    bool shedding_ = false;

    const Sample* early_ = nullptr;
    const Sample* late_ = nullptr;
    Count early_left_ = 0;
    Count late_left_ = 0;
    /// Iterations that were under way during a pause that no sample covers, and how long it held them up.
    Count delayed_ = 0;
    Duration delay_{};
    double threads_blocked_ = 0;
    /// Stands in where a sample saw no iteration of this activity.
    std::deque<Histogram> unloaded_;
};

}  // namespace jvmsim
