#pragma once

#include <string>
#include <vector>

#include "study/expectation.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim {

struct CheckedClaim {
    std::string claim;
    /// "file:line:column".
    std::string place;
    bool holds;
    std::string detail;
};

struct CheckedFile {
    std::string name;
    std::vector<CheckedClaim> claims;
    std::vector<std::string> warnings;
};

/// The file's `expect` list. Throws BadInput if one cannot be read, or names an unknown metric or variant.
std::vector<Expectation> read_expectations(const ScenarioFile& file);

/// Runs each variant that an expectation names, once. A claim about a variant that did not complete fails, unless
/// another claim expects that outcome.
CheckedFile check(const ScenarioFile& file, const Changes& changes);

/// The scenarios that `path` stands for: a file, the .json files under a folder, or a built-in scenario or folder.
std::vector<ScenarioFile> scenarios_at(const std::string& path);

}  // namespace jvmsim
