#include "bench/bench.hpp"

#include <fmt/format.h>

#include <chrono>

#include "study/bad_input.hpp"
#include "study/quantities.hpp"

namespace jvmsim::bench {
namespace {

std::string times(double ratio) {
    return (ratio < 100 ? fmt::format("{:.3g}", ratio) : format_count(whole(ratio))) + "x";
}

}  // namespace

double Bench::time(const std::function<void()>& work) {
    using Clock = std::chrono::steady_clock;
    Duration best = never;
    const Clock::time_point first = Clock::now();
    for (int tries = 0; tries < 7 && Clock::now() - first < (tries < 2 ? 3s : 1s); ++tries) {
        const Clock::time_point start = Clock::now();
        work();
        best = std::min<Duration>(best, Clock::now() - start);
    }
    return seconds(best);
}

double Bench::time_program(const std::vector<std::string>& command) {
    return time([&] {
        const Workbench::Finished finished = folder.run(command, 10min);
        if (!finished.succeeded)
            throw BadInput(fmt::format("{} failed:\n{}", fmt::join(command, " "), finished.output));
    });
}

double Bench::time_jvmsim(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), JVMSIM_PROGRAM);
    return time_program(arguments);
}

Bytes Bench::memory_of_jvmsim(std::vector<std::string> arguments) {
    // A child of this process would inherit its peak.
    arguments.insert(arguments.begin(), {"/usr/bin/time", "--format=%M", "--output=memory.txt", JVMSIM_PROGRAM});
    folder.run(arguments, 10min);
    return std::stoll(folder.read("memory.txt")) * kib;
}

std::string Bench::source(const std::string& path) { return JVMSIM_ROOT "/" + path; }

void Bench::add(const Row& row) {
    const double multiple = row.seconds / row.baseline_seconds;
    std::string verdict = fmt::format("{} the time | | ", times(multiple));
    if (row.least_speed_up) {
        verdict = fmt::format("{} faster | {} | {}", times(1 / multiple), times(*row.least_speed_up),
                              1 / multiple >= *row.least_speed_up ? "yes" : "**no**");
    } else if (row.most_multiple) {
        verdict = fmt::format("{} the time | {} | {}", times(multiple), times(*row.most_multiple),
                              multiple <= *row.most_multiple ? "yes" : "**no**");
    }
    const std::string line =
        fmt::format("| {} | {} | {} | {} | {} | {} |\n", row.work, format_time(from_seconds(row.seconds)),
                    row.memory ? format_size(*row.memory) : "", row.baseline,
                    format_time(from_seconds(row.baseline_seconds)), verdict);
    fmt::print("{}", line);
    (void)std::fflush(stdout);
    table_ += line;
}

}  // namespace jvmsim::bench
