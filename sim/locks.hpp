#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/scheduler.hpp"

namespace jvmsim {

/// Numbered locks, each with a first-come, first-served queue.
class Locks {
public:
    explicit Locks(std::size_t tasks) : behind_(tasks, nobody) {}

    /// True if the task now holds the lock; otherwise it waits in the lock's queue.
    bool acquire(std::size_t lock, TaskId task) {
        if (lock >= locks_.size()) locks_.resize(lock + 1);
        Lock& state = locks_[lock];
        if (!state.held) {
            state.held = true;
            return true;
        }
        (state.first == nobody ? state.first : behind(state.last)) = task;
        behind(task) = nobody;
        state.last = task;
        return false;
    }

    /// The task that holds the lock next, if any was waiting.
    std::optional<TaskId> release(std::size_t lock) {
        Lock& state = locks_[lock];
        const TaskId next = state.first;
        state.held = next != nobody;
        if (next == nobody) return std::nullopt;
        state.first = behind(next);
        return next;
    }

private:
    static constexpr TaskId nobody = -1;

    struct Lock {
        bool held = false;
        TaskId first = nobody;
        TaskId last = nobody;
    };

    TaskId& behind(TaskId task) { return behind_[static_cast<std::size_t>(task)]; }

    std::vector<Lock> locks_;
    std::vector<TaskId> behind_;
};

}  // namespace jvmsim
