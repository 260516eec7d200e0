#pragma once

#include <memory>
#include <vector>

#include "models/workload/actions.hpp"
#include "models/workload/demand.hpp"

namespace jvmsim {

/// The scenario's steps, bound to one JVM. Both drivers run them through this.
class Application {
public:
    Application(const Scenario& scenario, Jvm& jvm, Watchdog& watchdog);
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;
    ~Application() = default;

    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] Jvm& jvm() const { return jvm_; }
    [[nodiscard]] Action& action(std::size_t op) const { return *actions_[op]; }
    [[nodiscard]] std::vector<Gate>& gates() { return gates_; }

    struct Passes {
        /// Fewer than were asked for only after an error, or at the end of the run.
        Count done = 0;
        double nanos = 0;
    };

    /// Goes through a list of ops `passes` times, one op after the other: all the runs of the first, then all of
    /// the second. `frames` is the mean number of accessor frames around the list. No op from `stop` on is run.
    Passes run(std::size_t begin, std::size_t end, Count passes, double frames, std::size_t stop = ~std::size_t{0});

    /// What each op costs at this moment.
    [[nodiscard]] std::vector<OpCost> costs() const;

private:
    [[nodiscard]] double iterations_per_second(std::size_t activity) const;

    Jvm& jvm_;
    Program program_;
    std::vector<Gate> gates_;
    std::vector<std::unique_ptr<Action>> actions_;
};

}  // namespace jvmsim
