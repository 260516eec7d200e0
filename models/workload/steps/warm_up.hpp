#pragma once

#include "sim/range_set.hpp"

namespace jvmsim {

/// Code runs slowly until it is compiled. The extra time is spread over stages of its first runs.
class WarmUp {
public:
    /// `runs` is when it ends; earlier stages end at a tenth and a hundredth of that.
    WarmUp(double nanos, Count runs) : nanos_(nanos), runs_(runs) {}

    [[nodiscard]] Count stage_left() const { return done_ >= runs_ ? unlimited : stage().end - done_; }
    [[nodiscard]] double nanos_each() const { return done_ >= runs_ ? 0 : nanos_ / 3 / real(stage().size()); }

    double spend(Count runs) {
        double nanos = 0;
        while (runs > 0 && done_ < runs_) {
            const Count part = std::min(runs, stage_left());
            nanos += real(part) * nanos_each();
            done_ += part;
            runs -= part;
        }
        return nanos;
    }

private:
    [[nodiscard]] Range stage() const {
        if (done_ < runs_ / 100) return {0, runs_ / 100};
        return done_ < runs_ / 10 ? Range{runs_ / 100, runs_ / 10} : Range{runs_ / 10, runs_};
    }

    double nanos_;
    Count runs_;
    Count done_ = 0;
};

}  // namespace jvmsim
