#include <fmt/format.h>

#include "apps/cli/command.hpp"
#include "apps/cli/sweep_output.hpp"
#include "study/quantities.hpp"

namespace jvmsim::cli {
namespace {

void require_complete(const SweepFiles& rows) {
    const std::size_t points = rows.layout().points;
    if (rows.size() == points) return;
    std::vector<std::size_t> first;
    for (std::size_t point = 0; point < points && first.size() < 5; ++point) {
        if (!rows.has(point)) first.push_back(point + 1);
    }
    throw BadInput(fmt::format("{} of {} points are missing ({}{}); run the shards that have them, or add --partial",
                               format_count(static_cast<Count>(points - rows.size())),
                               format_count(static_cast<Count>(points)), fmt::join(first, ", "),
                               points - rows.size() > first.size() ? ", ..." : ""));
}

class MergeCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("CSV", "The files that `sweep --csv` wrote", paths_);
        output_.declare(options, "Write all rows there, in order");
        options.flag("--partial", "Go on even if points are missing", partial_);
        return {"merge", "What did the shards of a sweep find together?", "shard-*.csv --csv all.csv"};
    }

    Exit run(bool json) override {
        output_.exports.check();
        SweepFiles rows(paths_);
        if (rows.size() == 0) throw BadInput("these files hold no finished point");
        if (!partial_) require_complete(rows);
        if (!output_.csv.empty()) {
            // Replacing one of the inputs loses nothing: all its rows are written again.
            require_writable(output_.csv, output_.force || std::ranges::count(paths_, output_.csv) > 0);
        }
        SweepPrinter printer(output_, json, "", rows.layout());
        for (std::size_t point = 0; point < rows.layout().points; ++point) {
            if (rows.has(point)) printer.add(rows.read(point));
        }
        if (!output_.csv.empty()) write_in_order(rows, output_.csv);
        printer.finish();
        return Exit::done;
    }

private:
    std::vector<std::string> paths_;
    SweepOptions output_;
    bool partial_ = false;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace jvmsim::cli
