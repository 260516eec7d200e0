#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/output.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::cli {

/// The command line, parsed. Each command reads the parts that it declared.
struct Request {
    std::string scenario;
    std::vector<std::string> words;
    Changes changes;
    bool json = false;
    std::optional<int> runs;
    std::string junit;
    std::string output;
    bool force = false;
};

Exit run_command(const Request& request);
Exit compare_command(const Request& request);
Exit check_command(const Request& request);
Exit flags_command(const Request& request);
Exit list_command(const Request& request);
Exit new_command(const Request& request);

}  // namespace jvmsim::cli
