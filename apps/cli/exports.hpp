#pragma once

#include <deque>
#include <string>

#include "apps/cli/options.hpp"
#include "notebooks-export/report/notebook.hpp"

namespace jvmsim::cli {

/// --html, --notebook, --picture and --csv, for the commands whose answers have charts.
class Exports {
public:
    /// A command that streams its own rows keeps --csv to itself.
    void declare(Options& options, bool with_csv = true);

    [[nodiscard]] bool wanted() const { return needs_charts() || !csv_.empty(); }

    /// Call it before the work. It throws if a file could not be written, or would replace what it should not.
    void check() const;

    /// The observers for the next of `runs` runs: its series, if anything is to be written.
    std::vector<Observer*> record(std::size_t runs = 1);
    [[nodiscard]] const std::deque<Series>& series() const { return series_; }

    /// `call` holds the scenario and the answer as text, and the data if that is not the report's series.
    void write(Report report, Call call) const;

private:
    [[nodiscard]] bool needs_charts() const { return !html_.empty() || !notebook_.empty() || !picture_.empty(); }

    std::string html_;
    std::string notebook_;
    std::string picture_;
    std::string csv_;
    std::vector<std::string> typed_;
    std::deque<Series> series_;
};

}  // namespace jvmsim::cli
