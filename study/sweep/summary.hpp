#pragma once

#include <map>
#include <string>
#include <vector>

#include "study/sweep/cliffs.hpp"
#include "study/sweep/sensitivity.hpp"

namespace jvmsim {

/// What a sweep found.
struct SweepResult {
    std::string title;
    SweepLayout layout;
    /// How many rows there were. A shard has fewer than the layout's points, and then no influences or cliffs.
    std::size_t finished = 0;
    std::map<Outcome, std::size_t> outcomes{};
    /// The first few reasons for which the JVM would not start, with how many points each stopped.
    std::vector<std::pair<std::string, std::size_t>> refusals{};
    std::vector<Influence> influences{};
    std::vector<Cliff> cliffs{};
    /// The first rows, as many as the summary was asked to keep.
    std::vector<SweepRow> rows{};
};

/// Takes a sweep's rows in order, and keeps only tallies.
class SweepSummary {
public:
    SweepSummary(std::string title, SweepLayout layout, std::size_t rows_to_keep = 0);
    SweepSummary(const SweepSummary&) = delete;
    SweepSummary& operator=(const SweepSummary&) = delete;

    void add(const SweepRow& row);
    [[nodiscard]] SweepResult result() const;

private:
    SweepResult result_;
    std::size_t rows_to_keep_;
    Sensitivity sensitivity_;
    CliffFinder cliffs_;
};

}  // namespace jvmsim
