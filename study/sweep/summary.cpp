#include "study/sweep/summary.hpp"

#include <algorithm>

namespace jvmsim {
namespace {

constexpr std::size_t most_refusals = 8;

}  // namespace

SweepSummary::SweepSummary(std::string title, SweepLayout layout, std::size_t rows_to_keep)
    : result_{std::move(title), std::move(layout)},
      rows_to_keep_(rows_to_keep),
      sensitivity_(result_.layout),
      cliffs_(result_.layout) {}

void SweepSummary::add(const SweepRow& row) {
    ++result_.finished;
    ++result_.outcomes[row.metrics.outcome];
    if (result_.rows.size() < rows_to_keep_) result_.rows.push_back(row);
    sensitivity_.add(row);
    cliffs_.add(row);
    if (row.refusal.empty()) return;
    auto& refusals = result_.refusals;
    const auto known = std::ranges::find(refusals, row.refusal, &std::pair<std::string, std::size_t>::first);
    if (known != refusals.end()) {
        ++known->second;
    } else if (refusals.size() < most_refusals) {
        refusals.emplace_back(row.refusal, 1);
    }
}

SweepResult SweepSummary::result() const {
    SweepResult result = result_;
    if (result.finished < result.layout.points) return result;
    result.influences = sensitivity_.influences();
    result.cliffs = cliffs_.cliffs();
    return result;
}

}  // namespace jvmsim
