#pragma once

#include <vector>

#include "models/loaders/class_search.hpp"
#include "models/workload/gate.hpp"

namespace jvmsim {

class Watchdog;

/// A step, in a flat list: the inner steps of an `invoke` follow it.
struct Op {
    enum class Kind : std::uint8_t { work, invoke, log_extended, find_class, compute, sleep };

    const Step* step;
    std::size_t activity;
    Kind kind = Kind::work;
    /// The op after this one and its inner steps.
    std::size_t end = 0;
    /// Objects or classes in one pass; for an `invoke`, calls.
    Count units = 1;
    Wait wait{};
    /// How often its list is passed through, and how often it runs, in a mean iteration.
    double passes = 1;
    double runs = 1;
    /// The `invoke` ops around it, outermost first.
    std::vector<std::size_t> enclosing{};
    /// An `invoke` of many calls whose inner steps only use a CPU, so that calls can be run together.
    bool batchable = false;
    /// The methods of the groups around it, each of which may have an accessor with a name of its own.
    Count names = 0;
    ClassSearch search{};

    [[nodiscard]] bool searches() const {
        return kind == Kind::find_class || (kind == Kind::log_extended && !enclosing.empty());
    }
};

/// The steps of all activities, ready to run.
struct Program {
    struct Routine {
        std::size_t begin;
        std::size_t end;
    };

    Program(const Scenario& source, Watchdog& dog);

    /// A gate for each op. `stream` tells the run's own gates from those of its samples.
    [[nodiscard]] std::vector<Gate> gates(std::uint64_t stream, bool even) const;

    const Scenario& scenario;
    /// It hears of every step that is run.
    Watchdog& watchdog;
    std::vector<Op> ops;
    /// One for each activity.
    std::vector<Routine> routines;
};

}  // namespace jvmsim
