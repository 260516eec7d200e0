#pragma once

#include <optional>

#include "models/collectors/g1/predictor.hpp"
#include "models/vm.hpp"

namespace jvmsim::g1 {

/// The old occupancy at which marking starts (IHOP). Once three cycles have led to mixed collections, an adaptive
/// one starts marking as late as it can and still finish in time.
class MarkingTrigger {
public:
    explicit MarkingTrigger(const FlagValues& flags) : flags_(flags) {}

    [[nodiscard]] Bytes threshold(Bytes committed) const {
        if (!flags_.on("G1UseAdaptiveIHOP") || marking_seconds_.samples() < 3 || growth_.samples() < 3) {
            return scaled(committed, flags_.share("InitiatingHeapOccupancyPercent"));
        }
        const double waste = flags_.share("G1HeapWastePercent");
        const Bytes target = std::min(whole(flags_["MaxHeapSize"] * (1 - flags_.share("G1ReservePercent") - waste)),
                                      scaled(committed, 1 - waste));
        return std::max<Bytes>(target - whole(predict(marking_seconds_) * predict(growth_)) - young_, 0);
    }

    void record_young_pause(Bytes old_growth, Duration mutator_time, Bytes unrestrained_young) {
        if (mutator_time > 1us) growth_.add(real(old_growth) / seconds(mutator_time));
        young_ = unrestrained_young;
    }

    /// Times are the application's own: without pauses.
    void marking_began(Duration mutator_clock) { began_ = mutator_clock; }
    void marking_led_nowhere() { began_.reset(); }
    void mixed_pause(Duration mutator_clock) {
        if (began_) marking_seconds_.add(seconds(mutator_clock - *began_));
        began_.reset();
    }

private:
    const FlagValues& flags_;
    DecayingAverage marking_seconds_{0.05};
    DecayingAverage growth_{0.05};
    Bytes young_ = 0;
    std::optional<Duration> began_;
};

}  // namespace jvmsim::g1
