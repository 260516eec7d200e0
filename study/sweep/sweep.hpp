#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/metrics.hpp"
#include "study/sweep/axis.hpp"

namespace jvmsim {

/// One finished point.
struct SweepRow {
    /// From 0, in the order of the whole sweep.
    std::size_t point = 0;
    /// For each axis, the position of its value.
    std::vector<std::size_t> positions;
    Metrics metrics;
    /// Why the JVM would not start; empty if it did.
    std::string refusal{};
};

/// The shape of a sweep: all that is needed to read its rows.
struct SweepLayout {
    std::vector<Axis> axes;
    std::size_t points = 0;
    /// The same for two sweeps only if their rows may be mixed.
    std::string id{};

    /// How many combinations of values there are.
    [[nodiscard]] double grid_size() const;
    [[nodiscard]] bool is_grid() const { return grid_size() == static_cast<double>(points); }
};

/// Every `of`th point, from the `number`th, so that each shard gets cheap and dear points alike.
struct Shard {
    std::size_t number = 1;
    std::size_t of = 1;

    /// "2/8". Throws BadInput.
    static Shard parse(const std::string& text);

    [[nodiscard]] std::size_t share_of(std::size_t points) const { return (points + of - number) / of; }
    [[nodiscard]] std::size_t point(std::size_t nth) const { return nth * of + number - 1; }
};

/// A scenario over a grid of settings, the last axis fastest, or over a Sobol sample of that grid.
/// Points share nothing, so they may run in any order and on any thread.
class Sweep {
public:
    static constexpr std::size_t most_points = 1'000'000;
    static constexpr std::size_t most_axes = 32;

    /// Each of `vary` is NAME=a,b,c. Every value is checked here, before anything runs. Throws BadInput.
    /// `version` is the program's: rows from another one are not this sweep's.
    Sweep(ScenarioFile file, Changes changes, const std::vector<std::string>& vary,
          std::optional<std::size_t> samples = {}, std::string_view version = "");

    [[nodiscard]] const SweepLayout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    [[nodiscard]] std::vector<std::size_t> positions_of(std::size_t point) const;
    [[nodiscard]] Scenario scenario_at(const std::vector<std::size_t>& positions) const;
    [[nodiscard]] SweepRow run(std::size_t point) const;

private:
    void try_each_value();
    [[nodiscard]] std::string fingerprint(std::string_view version) const;

    ScenarioFile file_;
    Changes changes_;
    SweepLayout layout_;
    std::vector<std::string> warnings_;
};

/// A point of the Sobol sequence in the unit cube, as a position among each of `sizes` values.
std::vector<std::size_t> sobol_point(std::size_t index, const std::vector<std::size_t>& sizes);

/// It completed, and no iteration failed on the way.
bool survived(const Metrics& metrics);

}  // namespace jvmsim
