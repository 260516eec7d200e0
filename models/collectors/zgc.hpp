#pragma once

#include "models/collectors/concurrent.hpp"

namespace jvmsim {

/// ZGC's director: warm up, then start early enough that twice the usual allocation rate would not fill the heap.
class Zgc final : public ConcurrentCompactor {
public:
    explicit Zgc(const Context& context);

    void collect_fully(std::string_view cause, bool clear_soft_references) override;

private:
    [[nodiscard]] std::vector<Trigger> triggers() const override;
    bool rescue(int attempt) override;
    void cycle_began(const Cycle& cycle) override;

    /// Generational: whether old garbage now costs the minor cycles more than a major one would.
    [[nodiscard]] bool major_pays_off() const;

    bool generational_;
    int warm_up_cycles_ = 0;
    int minors_since_major_ = 0;
};

}  // namespace jvmsim
