#pragma once

#include <string>
#include <vector>

#include "apps/cli/options.hpp"
#include "notebooks-export/sweep_csv.hpp"
#include "notebooks-export/sweep_json.hpp"

namespace jvmsim::cli {

/// The options that `sweep` and `merge` share.
struct SweepOptions {
    std::string csv;
    bool force = false;
    /// Rows of `metric_table`.
    std::vector<std::size_t> shown;

    void declare(Options& options, std::string csv_help);
};

/// Prints a sweep while its rows come, in order, and its findings at the end.
class SweepPrinter {
public:
    /// `rows_to_keep` are for the result.
    SweepPrinter(const SweepOptions& options, bool json, const std::string& title, const SweepLayout& layout,
                 std::size_t rows_to_keep = 0);

    void add(const SweepRow& row);
    SweepResult finish();

private:
    void print_page();

    const SweepOptions& options_;
    const SweepLayout& layout_;
    std::optional<SweepJson> json_;
    SweepSummary summary_;
    std::vector<SweepRow> page_;
    bool shows_points_ = true;
};

/// Writes the rows in order. The file appears whole or not at all, so it may be one of those that are read.
void write_in_order(SweepFiles& rows, const std::string& path);

}  // namespace jvmsim::cli
