#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apps/native/process.hpp"

namespace jvmsim::bench {

/// Times work beside its baseline in the same run, and keeps the table.
class Bench {
public:
    struct Row {
        std::string work;
        double seconds;
        std::string baseline;
        double baseline_seconds;
        /// Give one: the ratio is then a speed-up, or else a multiple of the baseline's time, as it is with neither.
        std::optional<double> least_speed_up{};
        std::optional<double> most_multiple{};
        /// Peak resident memory.
        std::optional<Bytes> memory{};
    };

    /// The best of several tries: up to seven, while they take under a second in all, and two of what takes under
    /// three.
    static double time(const std::function<void()>& work);

    /// The same for the jvmsim program, start-up included. It runs in `folder`, and must succeed.
    double time_jvmsim(std::vector<std::string> arguments);
    double time_program(const std::vector<std::string>& command);
    Bytes memory_of_jvmsim(std::vector<std::string> arguments);

    /// A file of the project, by its path from the root.
    static std::string source(const std::string& path);

    void add(const Row& row);
    [[nodiscard]] const std::string& table() const { return table_; }

    /// For scratch files.
    LocalWorkbench folder;

private:
    std::string table_ =
        "| Work | Time | Memory | Baseline | Its time | Ratio | Target | Met |\n|---|--:|--:|---|--:|--:|--:|---|\n";
};

// The groups of rows, one file each.
void simulation_rows(Bench& bench);
void engine_rows(Bench& bench);
void gc_log_rows(Bench& bench);
void report_rows(Bench& bench);
void teaching_rows(Bench& bench);
void whatif_rows(Bench& bench);
void api_rows(Bench& bench);

}  // namespace jvmsim::bench
