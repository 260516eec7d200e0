// Times each row beside its baseline. Without arguments it runs every group and rewrites the table in
// docs/performance.md; with names of groups, it only prints those.

#include <algorithm>
#include <array>
#include <iostream>

#include "bench/bench.hpp"
#include "tools/generated_section.hpp"

namespace jvmsim::bench {
namespace {

struct Group {
    std::string_view name;
    void (*rows)(Bench&);
};

constexpr auto groups = std::to_array<Group>({
    {"simulation", simulation_rows},
    {"engine", engine_rows},
    {"logs", gc_log_rows},
    {"reports", report_rows},
    {"teaching", teaching_rows},
    {"whatif", whatif_rows},
    {"api", api_rows},
});

void run(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (std::ranges::count(groups, name, &Group::name) == 0) throw BadInput("there is no group " + name);
    }
    Bench bench;
    for (const Group& group : groups) {
        if (names.empty() || std::ranges::count(names, group.name) > 0) group.rows(bench);
    }
    if (names.empty()) write_section(Bench::source("docs/performance.md"), "bench", bench.table());
}

}  // namespace
}  // namespace jvmsim::bench

int main(int count, char** values) {
    try {
        jvmsim::bench::run({values + 1, values + count});
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
