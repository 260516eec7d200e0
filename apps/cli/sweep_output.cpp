#include "apps/cli/sweep_output.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "apps/cli/output.hpp"
#include "models/spelling.hpp"
#include "notebooks-export/sweep_text.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim::cli {
namespace {

/// Each page of the table has headings and widths of its own, so no more rows than this are held.
constexpr std::size_t page_rows = 100;
constexpr std::size_t most_notebook_data = 2'000'000;

}  // namespace

void SweepOptions::declare(Options& options, std::string csv_help) {
    options.text("-o,--csv", "FILE", std::move(csv_help), csv);
    exports.declare(options, false);
    options.flag("--force", "Replace that file, whatever it holds", force);
    options.option("--show", "METRIC,...", "The table's columns", [this](const std::string& text) {
        std::vector<std::string> names;
        for (const std::string& name : boost::split(names, text, boost::is_any_of(", "), boost::token_compress_on)) {
            const std::optional<std::size_t> row = row_named(metric_table, name);
            if (!row)
                throw BadInput(
                    fmt::format("unknown metric \"{}\"; {}", name, spelling_hint(name, names_in(metric_table))));
            shown.push_back(*row);
        }
    });
}

SweepPrinter::SweepPrinter(const SweepOptions& options, bool json, const std::string& title, const SweepLayout& layout)
    : options_(options), layout_(layout), summary_(title, layout, page_rows) {
    if (options.exports.wanted()) charts_.emplace(layout);
    if (json) json_.emplace();
    if (!json && !title.empty()) print(title + "\n\n");
}

void SweepPrinter::add(const SweepRow& row) {
    summary_.add(row);
    if (charts_) charts_->add(row);
    if (charts_ && csv_.size() < most_notebook_data) csv_ += csv_line_of(layout_, row);
    if (json_) return print(json_->next(layout_, row));
    if (page_.size() == page_rows) {
        // Nobody reads a long table on a terminal when it is in a file too.
        shows_points_ = options_.csv.empty();
        print_page();
    }
    if (shows_points_) page_.push_back(row);
}

void SweepPrinter::print_page() {
    show_progress("");
    if (shows_points_ && !page_.empty()) print(text_of_points(layout_, page_, options_.shown));
    page_.clear();
}

void SweepPrinter::finish(Call call) {
    const SweepResult result = summary_.result();
    print_page();
    print(json_ ? json_->end(result) : text_of_findings(result));
    if (!shows_points_) print(fmt::format("\nThe points are in {}.\n", options_.csv));
    if (!charts_) return;
    call.text = fmt::format("{}{}{}", result.title.empty() ? "" : result.title + "\n\n",
                            text_of_points(layout_, result.rows, options_.shown), text_of_findings(result));
    call.csv = csv_header_of(layout_) + csv_;
    options_.exports.write(charts_->report(result), std::move(call));
}

void write_in_order(SweepFiles& rows, const std::string& path) {
    write_file(path, [&](std::ostream& file) {
        file << csv_header_of(rows.layout());
        for (std::size_t point = 0; point < rows.layout().points; ++point) {
            if (rows.has(point)) file << csv_line_of(rows.layout(), rows.read(point));
        }
    });
}

}  // namespace jvmsim::cli
