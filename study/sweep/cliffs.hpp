#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"
#include "study/sweep/watched.hpp"

namespace jvmsim {

/// Two neighbouring values of an axis between which runs begin to fail, or a figure jumps.
struct Cliff {
    std::size_t axis = 0;
    /// Positions on that axis.
    std::size_t good = 0;
    std::size_t bad = 0;
    /// A row of `metric_table`, with its values on the two sides. None if it is about survival.
    std::optional<std::size_t> metric{};
    double good_value = 0;
    double bad_value = 0;
    /// How runs on the bad side end. `completed` means that iterations failed.
    Outcome failure = Outcome::completed;
    /// The other axes' positions (this axis's own is 0). Empty if it holds over all of them.
    std::vector<std::size_t> where{};
    /// Over many settings of the others: whether all runs on the good side survive, and all on the bad side fail.
    bool all_survive = true;
    bool all_fail = true;
};

/// Follows each ordered axis along every line of a small grid. In a large grid or a sample, it pools the lines, so
/// memory does not grow with the rows.
class CliffFinder {
public:
    static constexpr std::size_t most_lines = 24;

    explicit CliffFinder(const SweepLayout& layout);

    void add(const SweepRow& row);

    /// Those of survival first.
    [[nodiscard]] std::vector<Cliff> cliffs() const;

private:
    /// The runs that share a value. Sums are of the watched metrics, on their scales, over the survivors.
    struct Tally {
        int survivors = 0;
        int failures = 0;
        Outcome failure = Outcome::completed;
        std::array<float, watched_metrics.size()> sums{};
    };
    /// By the other axes' positions, or all under an empty key; then by position.
    using Lines = std::map<std::vector<std::size_t>, std::vector<Tally>>;

    [[nodiscard]] std::vector<Cliff> failures_along(std::size_t axis, const std::vector<Tally>& line) const;
    [[nodiscard]] std::vector<Cliff> jumps_along(std::size_t axis, const std::vector<Tally>& line) const;

    const SweepLayout& layout_;
    std::vector<Lines> lines_;
};

}  // namespace jvmsim
