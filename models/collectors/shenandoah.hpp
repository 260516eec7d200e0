#pragma once

#include "models/collectors/concurrent.hpp"

namespace jvmsim {

/// Shenandoah's adaptive heuristics: learn for five cycles, then start when a cycle would only just fit in the free
/// space. A cycle that loses the race is finished in a pause.
class Shenandoah final : public ConcurrentCompactor {
public:
    explicit Shenandoah(const Context& context);

    void collect_fully(std::string_view cause, bool clear_soft_references) override;

private:
    [[nodiscard]] std::vector<Trigger> triggers() const override;
    bool rescue(int attempt) override;
    void cycle_began(const Cycle& cycle) override;

    /// Percent of the heap kept back after cycles that lost the race.
    Count penalty_ = 0;
};

}  // namespace jvmsim
