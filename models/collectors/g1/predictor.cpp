#include "models/collectors/g1/predictor.hpp"

#include <array>

namespace jvmsim::g1 {
namespace {

constexpr double seed_survival = 0.4;

}  // namespace

double predict(const DecayingAverage& history) {
    const double doubt = history.mean() * real(std::max<Count>(5 - history.samples(), 0)) / 2;
    return history.mean() + 0.5 * std::max(history.deviation(), doubt);
}

PausePredictor::PausePredictor(Bytes region_size, int workers) : region_size_(region_size) {
    constexpr std::array<double, 8> nanos_per_byte{60, 30, 30, 15, 15, 10, 10, 9};
    constexpr std::array<double, 8> micros_per_region{300, 200, 200, 150, 150, 120, 120, 100};
    const auto column = static_cast<std::size_t>(std::min(workers, 8) - 1);
    fixed_.add(5e6);
    per_byte_.add(nanos_per_byte[column]);
    per_region_.add(micros_per_region[column] * 1e3);
}

void PausePredictor::record(double fixed_nanos, double copy_nanos, Bytes copied, Count young_regions) {
    fixed_.add(fixed_nanos);
    if (copied > 0) per_byte_.add(copy_nanos / real(copied));
    if (young_regions > 0) per_region_.add(0);
}

void PausePredictor::record_survival(Count eden_regions, Bytes survived) {
    while (bands_.empty() || bands_.back().end < eden_regions) {
        const Count begin = bands_.empty() ? 0 : bands_.back().end;
        bands_.push_back({.end = begin + 1 + begin / 4});
        bands_.back().survival.add(seed_survival);
        bands_.back().predicted = seed_survival;
    }
    for (Band& band : bands_) {
        if (eden_regions == 0) break;
        band.survival.add(ratio(survived, eden_regions * region_size_));
        band.predicted = std::min(predict(band.survival), 1.0);
        if (band.end >= eden_regions) break;
    }
}

Bytes PausePredictor::surviving(Count eden_regions) const {
    double regions = 0;
    double rate = seed_survival;
    Count begin = 0;
    for (const Band& band : bands_) {
        rate = band.predicted;
        if (band.end >= eden_regions) break;
        regions += rate * real(band.end - begin);
        begin = band.end;
    }
    return scaled(region_size_, regions + rate * real(eden_regions - begin));
}

double PausePredictor::eden_nanos(Count eden_regions) const {
    return copy_nanos(surviving(eden_regions)) + real(eden_regions) * predict(per_region_);
}

}  // namespace jvmsim::g1
