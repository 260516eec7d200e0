#include <fmt/format.h>

#include <filesystem>
#include <iostream>

#include "apps/cli/command.hpp"
#include "apps/cli/inputs.hpp"
#include "apps/cli/sweep_output.hpp"
#include "apps/native/journal.hpp"
#include "apps/native/parallel.hpp"
#include "apps/native/this_machine.hpp"
#include "study/check.hpp"
#include "study/quantities.hpp"

namespace jvmsim::cli {
namespace {

using Clock = std::chrono::steady_clock;

class Progress {
public:
    explicit Progress(std::size_t points) : points_(static_cast<Count>(points)) {}

    void step(bool was_run) {
        ++done_;
        run_ += was_run ? 1 : 0;
        const Clock::time_point now = Clock::now();
        if (now < shown_ + 200ms || run_ == 0) return;
        shown_ = now;
        const Duration left = scaled(now - start_, ratio(points_ - done_, run_));
        show_progress(fmt::format("{} of {} points, about {} to go", format_count(done_), format_count(points_),
                                  format_time(std::chrono::ceil<std::chrono::seconds>(left))));
    }

private:
    Count points_;
    Count done_ = 0;
    Count run_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_ = start_;
};

class SweepCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        options
            .option("--vary", "NAME=VALUES", "An axis: a,b,c or a range, as 1g..4g:7, 1g..4g:+512m or 1g..16g:x2",
                    [this](const std::string& text) { vary_.push_back(text); })
            .required = true;
        options.number("--samples", "Run a Sobol sample of so many points, not the whole grid", samples_, 2,
                       Sweep::most_points);
        options.number("-j,--jobs", "How many points to run at once (one for each CPU)", jobs_, 1, 1024);
        options.option("--shard", "I/N", "Run only every Nth point, from the Ith; `merge` joins the shards",
                       [this](const std::string& text) { shard_ = Shard::parse(text); });
        output_.declare(options, "Write each row there when it is done; a rerun resumes from it");
        return {"sweep", "What happens across settings?",
                "service --vary Xms+Xmx=512m..4g:x2 --vary collector=parallel,g1"};
    }

    Exit run(bool json) override {
        output_.exports.check();
        const ScenarioFile file = open_scenario(scenario_);
        read_expectations(file);
        const std::string& title = file.title();
        const Sweep sweep(file, changes_, vary_, samples_, JVMSIM_VERSION);
        const SweepLayout& layout = sweep.layout();
        warn(sweep.warnings());

        std::optional<Journal> journal;
        if (!output_.csv.empty()) journal.emplace(output_.csv);
        // A pipe gets its rows in order. A file gets each one at once, and is put in order at the end.
        const bool to_file = journal && std::filesystem::is_regular_file(output_.csv);
        SweepFiles earlier = to_file ? resume(*journal, layout) : SweepFiles({}, layout);
        if (journal && earlier.size() == 0) journal->append(csv_header_of(layout));

        SweepPrinter printer(output_, json, title, layout);
        Progress progress(shard_.share_of(layout.points));
        deliver_in_order(jobs_.value_or(available_cpus()), shard_.share_of(layout.points), [&](std::size_t nth) {
            const std::size_t point = shard_.point(nth);
            const std::optional<SweepRow> fresh = earlier.has(point) ? std::nullopt : std::optional(sweep.run(point));
            if (fresh && to_file) journal->append(csv_line_of(layout, *fresh));
            return [&, point, fresh] {
                if (journal && !to_file) journal->append(csv_line_of(layout, *fresh));
                printer.add(fresh ? *fresh : earlier.read(point));
                progress.step(fresh.has_value());
            };
        });
        if (to_file) {
            SweepFiles all({output_.csv}, layout);
            write_in_order(all, output_.csv);
        }
        printer.finish({scenario_, &file.json()});
        return Exit::done;
    }

private:
    /// The rows that the file has already. It is left empty, or ready for the next row.
    SweepFiles resume(Journal& journal, const SweepLayout& layout) const {
        if (output_.force) journal.cut_to(0);
        std::optional<SweepFiles> rows;
        try {
            rows.emplace(std::vector{output_.csv}, layout);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}; choose another name, or add --force to start again", error.what()));
        }
        journal.cut_to(rows->size() == 0 ? 0 : rows->whole_bytes());
        if (rows->size() > 0) {
            journal.append("\n");
            std::cerr << fmt::format("resuming: {} has {} already\n", printable(output_.csv),
                                     format_count(static_cast<Count>(rows->size()), "point", "points"));
        }
        return std::move(*rows);
    }

    std::string scenario_;
    Changes changes_;
    std::vector<std::string> vary_;
    std::optional<int> samples_;
    std::optional<int> jobs_;
    Shard shard_;
    SweepOptions output_;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace jvmsim::cli
