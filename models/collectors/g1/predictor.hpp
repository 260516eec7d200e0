#pragma once

#include <vector>

#include "sim/averages.hpp"

namespace jvmsim::g1 {

/// G1's cautious estimate: the mean plus half a deviation, and more while there are few samples.
double predict(const DecayingAverage& history);

/// What G1 has learned about its pauses. It starts from pessimistic seeds, so a new JVM's eden is small.
class PausePredictor {
public:
    PausePredictor(Bytes region_size, int workers);

    void record(double fixed_nanos, double copy_nanos, Bytes copied, Count young_regions);
    void record_survival(Count eden_regions, Bytes survived);

    [[nodiscard]] double fixed_nanos() const { return predict(fixed_); }
    [[nodiscard]] double copy_nanos(Bytes bytes) const { return real(bytes) * predict(per_byte_); }
    /// What will survive from an eden of so many regions.
    [[nodiscard]] Bytes surviving(Count eden_regions) const;
    [[nodiscard]] double eden_nanos(Count eden_regions) const;

private:
    /// Survival is learned for each position in eden, so a larger eden meets the seed again. Bands of positions
    /// share one history here.
    struct Band {
        Count end;
        DecayingAverage survival{};
        double predicted = 0;
    };

    Bytes region_size_;
    DecayingAverage fixed_;
    DecayingAverage per_byte_;
    DecayingAverage per_region_;
    std::vector<Band> bands_;
};

}  // namespace jvmsim::g1
