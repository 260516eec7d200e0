#pragma once

#include <vector>

#include "sim/averages.hpp"

namespace jvmsim::g1 {

/// G1's cautious estimate: the mean plus half a deviation, and more while there are few samples.
double predict(const DecayingAverage& history);

/// What G1 has learned about its pauses. It starts from pessimistic seeds, so a new JVM's eden is small.
class PausePredictor {
public:
    PausePredictor(Bytes region_size, int workers, bool forgets_seed);

    void record(double fixed_nanos, double copy_nanos, Bytes copied, Count young_regions);
    void record_survival(Count eden_regions, Bytes survived, double oldest_share);

    [[nodiscard]] double fixed_nanos() const { return predict(fixed_); }
    [[nodiscard]] double copy_nanos(Bytes bytes) const {
        return real(bytes) * (per_byte_.samples() > 0 ? predict(per_byte_) : seed_per_byte_);
    }
    /// What will survive from an eden of so many regions.
    [[nodiscard]] Bytes surviving(Count eden_regions) const;
    [[nodiscard]] double eden_nanos(Count eden_regions) const;

private:
    Bytes region_size_;
    DecayingAverage fixed_;
    double seed_per_byte_;
    DecayingAverage per_byte_;
    DecayingAverage per_region_;
    /// Survival is learned for each position in eden; positions first reached together share a history. A larger
    /// eden than any so far is expected to go on like the oldest region of the largest.
    struct Band {
        Count end;
        DecayingAverage survival{};
    };
    std::vector<Band> bands_;
    DecayingAverage oldest_survival_;
};

}  // namespace jvmsim::g1
