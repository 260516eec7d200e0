#pragma once

#include <string>
#include <vector>

#include "apps/cli/exports.hpp"
#include "notebooks-export/report/sweep_report.hpp"
#include "notebooks-export/sweep_csv.hpp"
#include "notebooks-export/sweep_json.hpp"

namespace jvmsim::cli {

/// The options that `sweep` and `merge` share.
struct SweepOptions {
    std::string csv;
    bool force = false;
    /// Rows of `metric_table`.
    std::vector<std::size_t> shown;
    Exports exports;

    void declare(Options& options, std::string csv_help);
};

/// Prints a sweep while its rows come, in order, and its findings at the end.
class SweepPrinter {
public:
    SweepPrinter(const SweepOptions& options, bool json, const std::string& title, const SweepLayout& layout);

    void add(const SweepRow& row);
    /// `call` names the scenario, for a notebook.
    void finish(Call call = {});

private:
    void print_page();

    const SweepOptions& options_;
    const SweepLayout& layout_;
    std::optional<SweepJson> json_;
    SweepSummary summary_;
    std::optional<SweepCharts> charts_;
    /// The first rows, for a notebook.
    std::string csv_;
    std::vector<SweepRow> page_;
    bool shows_points_ = true;
};

/// Writes the rows in order. The file appears whole or not at all, so it may be one of those that are read.
void write_in_order(SweepFiles& rows, const std::string& path);

}  // namespace jvmsim::cli
