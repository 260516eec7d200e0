#pragma once

#include <optional>

#include "models/workload/regime.hpp"

namespace jvmsim {

/// The exact driver on a test bench: steps take their time but touch no memory, and rates never change.
class Regime::Rig final : private Threads::Host {
public:
    /// `even`: arrivals and draws are evenly spread, which is all that measuring throughput needs.
    Rig(const Program& program, const Load& load, int cpus, bool even);

    /// Runs for so many iterations, over all activities, and adds them to `sample` if there is one.
    void run(Count iterations, Sample* sample);

    /// Runs until each saturated activity has finished `turns` iterations for each thread, within reason.
    void run_turns(Count turns, Count at_least, Sample* sample);

    /// Pauses once, and adds the iterations that follow to the two samples.
    void run_pause(Duration length, bool own, const Recovery& counts, Sample& early, Sample& late);

    /// The threads at some moment after the start has been forgotten. `share`, from 0 to 1, picks it.
    std::vector<ThreadState> glimpse(double share);

    [[nodiscard]] const Scheduler& scheduler() const { return scheduler_; }

private:
    Action::Done perform(std::size_t op, Count units) override;
    Action::Done perform_calls(std::size_t op, Count calls) override;
    [[nodiscard]] Duration now() const override { return std::max(scheduler_.now(), paused_until_); }
    void finished(std::size_t activity, Duration latency, Duration blocked) override;
    void blocked(Span when, Count threads, std::size_t loader) override;

    template <class Condition>
    void run_while(Condition condition);
    void begin_recording(Sample* first, Sample* then);

    const Program& program_;
    const Load& load_;
    Scheduler scheduler_;
    std::vector<Gate> gates_;
    Threads threads_;
    Random random_;
    std::vector<Count> next_method_;
    std::vector<Count> next_name_;

    /// Each activity's first `quota_` iterations go to `first_`, and the next `then_quota_` to `then_`.
    Sample* first_ = nullptr;
    Sample* then_ = nullptr;
    std::vector<Count> quota_;
    std::vector<Count> then_quota_;
    std::vector<Count> finished_;
    Count total_ = 0;
    /// The length of a pause that has yet to begin, and whether the next step that takes memory causes it.
    std::optional<Duration> pause_pending_;
    bool pauses_at_step_ = false;
    Duration paused_until_{};
};

}  // namespace jvmsim
