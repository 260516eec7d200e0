#pragma once

#include <vector>

#include "models/scenario.hpp"
#include "models/workload/gate.hpp"

namespace jvmsim {

/// A step, in a flat list: the inner steps of an `invoke` follow it.
struct Op {
    enum class Kind : std::uint8_t { work, invoke, log_extended, compute, sleep };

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
};

/// What logging one unresolvable frame does. log4j2 asks the application loader three times and the context loader
/// once; that one holds its own lock while it asks its parent first.
struct ClassSearch {
    static constexpr int direct_attempts = 3;

    std::size_t context_loader;
    double app_nanos;
    /// Zero if the context loader is the application loader.
    double context_nanos;

    [[nodiscard]] double direct_nanos() const { return direct_attempts * app_nanos; }
    [[nodiscard]] double through_context_nanos() const { return app_nanos + context_nanos; }
    [[nodiscard]] double nanos() const { return direct_nanos() + through_context_nanos(); }
};

/// The steps of all activities, ready to run.
struct Program {
    struct Routine {
        std::size_t begin;
        std::size_t end;
        ClassSearch search{};
    };

    explicit Program(const Scenario& source);

    /// A gate for each op. `stream` tells the run's own gates from those of its samples.
    [[nodiscard]] std::vector<Gate> gates(std::uint64_t stream, bool even) const;

    const Scenario& scenario;
    std::vector<Op> ops;
    /// One for each activity.
    std::vector<Routine> routines;
};

}  // namespace jvmsim
