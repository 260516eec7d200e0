#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "models/snapshot.hpp"
#include "models/workload/actions.hpp"
#include "sim/locks.hpp"

namespace jvmsim {

/// The exact driver: threads that go through their steps one event at a time, share the CPUs and queue for locks.
///
/// It runs both the real application, and the dry samples from which a leap learns throughput and latency. The host
/// makes the difference.
class Threads {
public:
    class Host {
    public:
        virtual ~Host() = default;

        /// Runs some of an op's `units`. None means that the iteration is lost.
        virtual Action::Done perform(std::size_t op, Count units) = 0;
        /// An op has searched for one class. Says what that cost beyond the search's own stages.
        virtual Action::Done searched(std::size_t /*op*/) { return {1}; }
        /// Runs the inner steps of a batchable `invoke` for some of its calls.
        virtual Action::Done perform_calls(std::size_t op, Count calls) = 0;
        /// Later than the scheduler's clock after a pause.
        [[nodiscard]] virtual Duration now() const = 0;
        virtual void finished(std::size_t activity, Duration latency, Duration blocked) = 0;
        virtual void timed_out(std::size_t /*activity*/) {}
        /// More of an activity's threads are busy than ever before.
        virtual void got_busier(std::size_t /*activity*/, Count /*threads*/) {}
        /// False if the run is over.
        virtual bool lost_iteration() { return true; }
        /// Over `when`, so many threads waited for locks, most of them for this loader's.
        virtual void blocked(Span when, Count threads, std::size_t loader) = 0;
    };

    /// The threads of one activity, and when they have work.
    struct Crew {
        std::size_t activity;
        std::optional<RateCurve> rate;
        bool poisson;
        Duration start;
        Count count;
        Duration timeout = never;
        /// Without a rate: the time between iterations until every thread is busy.
        Duration ramp{};
    };

    struct Options {
        std::uint64_t stream;
        /// Draws cover their range evenly, which measures a mean sooner.
        bool even_draws;
        bool batches_calls;
        Duration end = never;
    };

    Threads(const Program& program, std::vector<Crew> crews, std::vector<Gate>& gates, Scheduler& scheduler, Host& host,
            Options options);

    /// Resumes every thread whose wait is over.
    void run_ready();

    [[nodiscard]] bool done() const { return crews_left_ == 0; }
    /// Reports the waiting up to now.
    void report_blocked();
    [[nodiscard]] std::vector<ThreadState> states() const;

private:
    struct Frame {
        std::size_t op;
        Count calls_left;
        Count through_accessor;
        Count method;

        [[nodiscard]] bool in_accessor() const { return calls_left <= through_accessor; }
    };

    enum class State : std::uint8_t { wants_work, awaits_arrival, stepping, resolving_frames, searching };

    struct Thread {
        std::size_t pool;
        State state = State::wants_work;
        std::size_t search_stage = 0;
        std::size_t search_name = 0;
        /// The next of its frames to resolve.
        std::size_t search_frame = 0;
        std::size_t op = 0;
        Count units_left = 0;
        Duration due{};
        Duration blocked{};
        boost::container::small_vector<Frame, 2> frames{};
    };

    struct Pool {
        Crew crew;
        Random random;
        Count issued = 0;
        Count ended = 0;
        Count most_busy = 0;
        double arrivals = 0;
        /// Drawn one arrival ahead, so that the CPU need not wait for it.
        double next_gap = random.exponential();
        Duration next_due{};
        /// One idle thread sleeps until the next iteration is due; the others wait here.
        bool has_lookout = false;
        std::vector<TaskId> idle{};
    };

    // Each of these returns true if the thread can go on at once.
    bool take_work(TaskId task, Thread& thread);
    bool step(TaskId task, Thread& thread);
    bool end_of_list(Thread& thread);
    bool perform(TaskId task, Thread& thread, const Op& op);
    bool resolve_next_frame(Thread& thread);
    bool begin_search(Thread& thread, std::size_t op, Count name);
    bool search(TaskId task, Thread& thread);
    bool compute(TaskId task, double nanos);
    bool acquire(TaskId task, std::size_t loader, std::size_t name);
    bool lose_iteration(Thread& thread);

    void release(std::size_t loader, std::size_t name);
    /// The number of one of the class names that an op stands for.
    [[nodiscard]] std::size_t name_of(std::size_t op, Count name) const;
    [[nodiscard]] std::size_t lock_of(std::size_t loader, std::size_t name) const;
    void schedule_next(Pool& pool);
    void post_lookout(Pool& pool, TaskId task);
    void end_iteration(Thread& thread);
    Thread& thread_of(TaskId task) { return threads_[static_cast<std::size_t>(task)]; }

    const Program& program_;
    std::vector<Gate>& gates_;
    Scheduler& scheduler_;
    Host& host_;
    bool batches_calls_;
    Duration end_;
    std::vector<Random> draws_;
    std::vector<Pool> pools_;
    std::vector<Thread> threads_;
    Locks locks_;
    /// For each op, the number of the first class name that it stands for.
    std::vector<std::size_t> first_name_;
    std::vector<Count> waiting_by_loader_;
    Count waiting_ = 0;
    Duration waiting_since_{};
    std::size_t crews_left_ = 0;
    bool halted_ = false;
};

}  // namespace jvmsim
