#include "models/costs.hpp"

#include <algorithm>

#include "models/cost_factors.hpp"

namespace jvmsim {
namespace {

struct ProfileRow {
    Cost cost;
    std::array<double, measured_releases> by_release;
};

constexpr auto profile = std::to_array<ProfileRow>({
#include "models/cost_profile.inc"
});

static_assert(profile.size() == cost_table.size(), "each cost needs one row in cost_profile.inc");

bool belongs(std::string_view cost, const CostFactor& factor) {
    return std::ranges::any_of(factor.parts, [&](std::string_view part) {
        return !part.empty() && cost.find(part) != std::string_view::npos;
    });
}

}  // namespace

Costs::Costs(const JdkProfile& jdk, const std::map<std::string, double>& overrides) {
    for (const ProfileRow& row : profile) values_[row.cost.row] = row.by_release[jdk.column];
    for (const auto& [name, value] : overrides) {
        if (!row_named(cost_factors, name)) values_.at(row_named(cost_table, name).value_or(values_.size())) = value;
    }
    for (const CostFactor& factor : cost_factors) {
        const auto given = overrides.find(std::string(factor.name));
        for (std::size_t row = 0; given != overrides.end() && row < cost_table.size(); ++row) {
            if (cost_table[row].unit == (factor.of_bytes ? CostEntry::Unit::bytes : CostEntry::Unit::nanos) &&
                belongs(cost_table[row].name, factor))
                values_[row] *= given->second;
        }
    }
}

}  // namespace jvmsim
