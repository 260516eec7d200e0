// Reading and fitting GC logs, against counting their words.

#include <fmt/format.h>

#include <fstream>

#include "bench/bench.hpp"
#include "study/bad_input.hpp"
#include "study/gclog/cursor.hpp"
#include "study/gclog/input.hpp"
#include "study/quantities.hpp"

namespace jvmsim::bench {
namespace {

struct Line {
    std::string before;
    /// In nanoseconds, or `untold`.
    Count uptime;
    std::string after;
};

/// A recorded log, without its summary at exit.
std::vector<Line> lines_of(const std::string& name) {
    Input input = open_input(Bench::source("tests/logs/" + name + ".log.gz"));
    Lines lines(input);
    std::vector<Line> all;
    for (std::string_view line; lines.next(line) && line != "Heap" && !line.ends_with("] Heap");) {
        gclog::Cursor text{line};
        const bool bracket = text.take("[");
        const Count uptime = text.decimal();
        all.push_back({bracket ? "[" : "", uptime, std::string(text.rest)});
    }
    return all;
}

/// The log goes on as in its second half, with later times, until it has this size.
void write_log(const std::string& path, const std::vector<Line>& lines, Bytes size) {
    const auto starts_pause = [](const Line& line) {
        return line.after.starts_with(": [GC ") || line.after.find("[gc,start") != std::string::npos;
    };
    const auto again = std::find_if(lines.begin() + std::ssize(lines) / 2, lines.end(), starts_pause);
    if (again == lines.end()) throw BadInput("the recorded log has no pause in its second half");
    const Count period = std::ranges::max(lines, {}, &Line::uptime).uptime - again->uptime + 20'000'000;
    std::ofstream file(path, std::ios::binary);
    for (Count round = 0; file && file.tellp() < size; ++round) {
        std::string text;
        for (auto line = round == 0 ? lines.begin() : again; line != lines.end(); ++line) {
            const Count millis = (line->uptime + round * period) / 1'000'000;
            text += line->before;
            if (line->uptime != gclog::untold) text += fmt::format("{}.{:03}", millis / 1000, millis % 1000);
            text += line->after + "\n";
        }
        file << text;
    }
}

}  // namespace

void gc_log_rows(Bench& bench) {
    // The logs are too large to hand to the folder as text.
    std::string path = bench.folder.run({"/bin/pwd"}, 10s).output;
    path.replace(path.size() - 1, 1, "/gc.log");
    for (const auto& [name, format] : {std::pair{"7-parallel", "classic"}, {"11-g1", "unified"}}) {
        for (const Bytes size : {10 * mib, gib}) {
            write_log(path, lines_of(name), size);
            const std::string log = fmt::format("a {} log of {}", format, format_size(size));
            const std::vector<std::string> fit{"fit", path, "-o", "fitted.json", "--force"};
            const double inspecting = bench.time_jvmsim({"inspect", path});
            bench.add({.work = "`inspect` " + log,
                       .seconds = inspecting,
                       .baseline = "`LC_ALL=C wc -w`",
                       .baseline_seconds = bench.time_program({"/usr/bin/env", "LC_ALL=C", "wc", "-w", path}),
                       .most_multiple = 0.67,
                       .memory = bench.memory_of_jvmsim({"inspect", path})});
            // On the small log, the simulations are nearly all of the time.
            bench.add({.work = fmt::format("`fit` {}, with its simulations", log),
                       .seconds = bench.time_jvmsim(fit),
                       .baseline = "`inspect`",
                       .baseline_seconds = inspecting,
                       .most_multiple = size == gib ? std::optional(3.0) : std::nullopt,
                       .memory = bench.memory_of_jvmsim(fit)});
        }
    }
    bench.folder.write("gc.log", "");
}

}  // namespace jvmsim::bench
