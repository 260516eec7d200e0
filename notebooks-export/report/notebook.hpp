#pragma once

#include <string>
#include <vector>

#include "notebooks-export/report/report.hpp"

namespace jvmsim {

/// One call of the program and all that it gave, which a notebook's cell can make again.
struct Call {
    /// The word that names the scenario, and that scenario. The notebook carries it, and so runs on any machine.
    std::string scenario_word;
    const Json* scenario = nullptr;
    std::string text{};
    std::string csv{};
    std::string png{};
    /// The command and its arguments, without those that name files to write.
    std::vector<std::string> words{};
};

/// A Jupyter notebook (format 4.5) that already holds its outputs. Its charts are PNG, which GitHub always shows.
std::string notebook_of(const Report& report, const Call& call);

/// Whether this is a notebook of jvmsim's whose cells nobody has changed.
bool is_unedited_notebook(const std::string& text);

}  // namespace jvmsim
