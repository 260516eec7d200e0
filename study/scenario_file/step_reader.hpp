#pragma once

#include "study/scenario_file/node.hpp"

namespace jvmsim {

template <class Specs>
std::vector<std::string> names_in(const Specs& specs) {
    std::vector<std::string> names;
    names.reserve(specs.size());
    for (const auto& spec : specs) names.emplace_back(spec.name);
    return names;
}

/// Reads steps against the loaders, classes and methods that `scenario` already has.
class StepReader {
public:
    explicit StepReader(const Scenario& scenario) : scenario_(scenario) {}

    std::vector<Step> read(const Node& list, int depth = 0, double calls = 1);

private:
    Step read_step(const Node& node, int depth, double calls);
    [[nodiscard]] std::optional<std::size_t> read_pin(const Node& node) const;
    [[nodiscard]] Allocate read_allocate(const Node& node) const;
    [[nodiscard]] Define read_new_loader(const Node& node) const;
    [[nodiscard]] Define read_define(const Node& node) const;
    [[nodiscard]] FindClass read_find_class(const Node& node) const;
    Invoke read_invoke(const Node& node, int depth, double calls);

    const Scenario& scenario_;
    Count steps_ = 0;
};

}  // namespace jvmsim
