#include "models/costs.hpp"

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

}  // namespace

Costs::Costs(const JdkProfile& jdk, const std::map<std::string, double>& overrides) {
    for (const ProfileRow& row : profile) values_[row.cost.row] = row.by_release[jdk.column];
    for (const auto& [name, value] : overrides)
        values_.at(row_named(cost_table, name).value_or(values_.size())) = value;
}

}  // namespace jvmsim
