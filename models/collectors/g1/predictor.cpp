#include "models/collectors/g1/predictor.hpp"

#include <array>
#include <utility>

namespace jvmsim::g1 {
namespace {

constexpr double seed_survival = 0.4;

}  // namespace

double predict(const DecayingAverage& history) {
    const double doubt = history.mean() * real(std::max<Count>(5 - history.samples(), 0)) / 2;
    return history.mean() + 0.5 * std::max(history.deviation(), doubt);
}

PausePredictor::PausePredictor(Bytes region_size, int workers, bool forgets_seed) : region_size_(region_size) {
    constexpr std::array<double, 8> nanos_per_byte{60, 30, 30, 15, 15, 10, 10, 9};
    constexpr std::array<double, 8> micros_per_region{300, 200, 200, 150, 150, 120, 120, 100};
    const auto column = static_cast<std::size_t>(std::min(workers, 8) - 1);
    fixed_.add(5e6);
    seed_per_byte_ = nanos_per_byte[column];
    if (!forgets_seed) per_byte_.add(seed_per_byte_);
    per_region_.add(micros_per_region[column] * 1e3);
}

void PausePredictor::record(double fixed_nanos, double copy_nanos, Bytes copied, Count young_regions) {
    fixed_.add(fixed_nanos);
    if (copied > 0) per_byte_.add(copy_nanos / real(copied));
    if (young_regions > 0) per_region_.add(0);
}

void PausePredictor::record_survival(Count eden_regions, Bytes survived, double oldest_share) {
    if (eden_regions == 0) return;
    if (bands_.empty() || eden_regions > bands_.back().end) {
        const Count begin = bands_.size() < 2 ? 0 : bands_.end()[-2].end;
        if (bands_.empty() || bands_.back().end > begin + begin / 4) bands_.push_back({});
        bands_.back().end = eden_regions;
        oldest_survival_ = DecayingAverage();
    }
    Count begin = 0;
    for (Band& band : bands_) {
        band.survival.add(begin < eden_regions ? ratio(survived, eden_regions * region_size_) : oldest_share);
        begin = band.end;
    }
    oldest_survival_.add(oldest_share);
}

Bytes PausePredictor::surviving(Count eden_regions) const {
    if (bands_.empty()) return scaled(eden_regions * region_size_, seed_survival);
    double regions = 0;
    Count begin = 0;
    for (const Band& band : bands_) {
        const Count end = std::min(band.end, eden_regions);
        regions += real(end - std::exchange(begin, end)) * std::min(predict(band.survival), 1.0);
    }
    return scaled(region_size_, regions + real(eden_regions - begin) * std::min(predict(oldest_survival_), 1.0));
}

double PausePredictor::eden_nanos(Count eden_regions) const {
    return copy_nanos(surviving(eden_regions)) + real(eden_regions) * predict(per_region_);
}

}  // namespace jvmsim::g1
