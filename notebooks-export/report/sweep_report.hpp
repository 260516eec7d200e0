#pragma once

#include <array>
#include <map>
#include <vector>

#include "notebooks-export/report/report.hpp"
#include "study/sweep/summary.hpp"

namespace jvmsim {

/// Pools a sweep's rows into the cells of its curves and heat maps, so a million points make no larger a report than a
/// thousand.
class SweepCharts {
public:
    explicit SweepCharts(const SweepLayout& layout);

    void add(const SweepRow& row);

    /// The table of points is of the rows that the result has kept.
    [[nodiscard]] Report report(const SweepResult& result) const;

private:
    /// The watched metrics of some runs.
    struct Tally {
        Count runs = 0;
        std::array<Count, watched_metrics.size()> told{};
        std::array<double, watched_metrics.size()> scaled_sum{};
        std::array<double, watched_metrics.size()> least{};
        std::array<double, watched_metrics.size()> most{};

        void add(const Metrics& metrics);
    };
    struct Cell {
        Tally survivors;
        Tally failures;
    };
    /// One axis with itself, for a curve, or two axes; and places on those.
    using Pair = std::pair<std::size_t, std::size_t>;

    [[nodiscard]] Json json_of_cells(Pair axes, const std::vector<std::size_t>& figures) const;
    [[nodiscard]] Json json_of_charts(const SweepResult& result) const;

    /// For each axis and position, its place on a chart. Many values share places.
    std::vector<std::vector<std::size_t>> places_;
    std::vector<std::vector<std::string>> labels_;
    /// The axes that have more than one value.
    std::vector<std::size_t> varied_;
    std::map<Pair, std::map<Pair, Cell>> cells_;
};

}  // namespace jvmsim
