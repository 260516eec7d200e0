#pragma once

#include <algorithm>
#include <optional>
#include <queue>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

using TaskId = int;

/// The event queue: tasks that sleep until a time, and tasks that share the CPUs equally.
///
/// All runnable tasks advance at one speed, so a single clock, `served`, says how much CPU time each has had. A task
/// is done when that clock reaches its mark, and nothing is recomputed when other tasks come and go.
class Scheduler {
public:
    explicit Scheduler(int cpus) : cpus_(cpus) {}

    [[nodiscard]] Duration now() const { return now_; }
    [[nodiscard]] Duration served() const { return served_; }
    /// CPU time given to tasks so far.
    [[nodiscard]] Duration busy() const { return busy_; }
    [[nodiscard]] int running() const { return static_cast<int>(computing_.size()); }

    void compute(TaskId task, Duration work) { computing_.push(served_ + work, order_++, task); }
    void sleep_until(TaskId task, Duration time) { sleeping_.push(time, order_++, task); }

    /// Threads that are not tasks here, but compete for the same CPUs.
    void set_outsiders(int threads) { outsiders_ = threads; }
    /// The most of one CPU that a task gets, for load that is known only as an average.
    void limit_speed(double share) { speed_limit_ = share; }

    /// When a thread that is runnable from now on sees `served` reach `mark`.
    [[nodiscard]] Duration time_when_served(Duration mark) const {
        const Duration left = std::max(mark - served_, 0ns);
        return now_ + (contended() ? scaled(left, 1 / speed()) + (left > 0ns ? 2ns : 0ns) : left);
    }

    [[nodiscard]] Duration next_time() const {
        const Duration wakes = sleeping_.empty() ? never : std::max(sleeping_.top().mark, now_);
        return computing_.empty() ? wakes : std::min(wakes, time_when_served(computing_.top().mark));
    }

    /// Lets the tasks run, up to `next_time()` at most.
    void run_until(Duration time) {
        const Duration each = contended() ? scaled(time - now_, speed()) : time - now_;
        served_ += each;
        busy_ += each * running();
        now_ = time;
    }

    /// A safepoint: timers run on, and nobody gets a CPU.
    void freeze_until(Duration time) { now_ = time; }

    /// A task whose sleep or computation has ended.
    std::optional<TaskId> take_ready() {
        if (!computing_.empty() && computing_.top().mark <= served_) return take(computing_);
        if (!sleeping_.empty() && sleeping_.top().mark <= now_) return take(sleeping_);
        return std::nullopt;
    }

private:
    struct Entry {
        Duration mark;
        unsigned order;  // breaks ties, so that a run never depends on the heap's layout
        TaskId task;

        bool operator>(const Entry& other) const {
            return mark != other.mark ? mark > other.mark : order > other.order;
        }
    };
    /// With one thread a queue is mostly empty, and an entry then needs no sifting, nor the copy that goes with it.
    struct Queue : std::priority_queue<Entry, std::vector<Entry>, std::greater<>> {
        void push(Duration mark, unsigned order, TaskId task) {
            Entry& entry = c.emplace_back();
            entry.mark = mark;
            entry.order = order;
            entry.task = task;
            if (c.size() > 1) std::push_heap(c.begin(), c.end(), comp);
        }
    };

    static TaskId take(Queue& queue) {
        const TaskId task = queue.top().task;
        queue.pop();
        return task;
    }

    [[nodiscard]] bool contended() const { return running() + outsiders_ > cpus_ || speed_limit_ < 1; }
    [[nodiscard]] double speed() const {
        return std::min(speed_limit_, ratio(cpus_, std::max(running() + outsiders_, cpus_)));
    }

    Queue computing_;
    Queue sleeping_;
    int cpus_;
    int outsiders_ = 0;
    double speed_limit_ = 1;
    unsigned order_ = 0;
    Duration now_{};
    Duration served_{};
    Duration busy_{};
};

}  // namespace jvmsim
