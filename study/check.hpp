#pragma once

#include <set>
#include <string>
#include <vector>

#include "study/claims.hpp"
#include "study/for_each.hpp"

namespace jvmsim {

struct CheckedClaim {
    std::string claim;
    /// "file:line:column".
    std::string place;
    bool holds;
    std::string detail;
    /// "JDK 8, g1"; empty if it is the scenario's own.
    std::string platform{};
    std::string because{};
    /// Those that it reads.
    std::set<std::string> variants{};

    /// The claim, after its platform.
    [[nodiscard]] std::string name() const { return platform.empty() ? claim : platform + ": " + claim; }
};

struct CheckedFile {
    std::string name;
    std::vector<CheckedClaim> claims;
    std::vector<std::string> warnings;
};

/// The variant as it runs for a claim on that platform.
Scenario scenario_on(const ScenarioFile& file, Changes changes, const std::string& variant, const Platform& platform);

/// Runs each variant that a claim names, once for each platform. A claim about a variant that did not complete fails,
/// unless another claim expects that outcome there.
std::vector<CheckedFile> check(const std::vector<ScenarioFile>& files, const Changes& changes,
                               const ForEach& for_each = in_turn);
CheckedFile check(const ScenarioFile& file, const Changes& changes);

/// The scenarios that `path` stands for: a file, the .json files under a folder, or a built-in scenario or folder.
std::vector<ScenarioFile> scenarios_at(const std::string& path);

}  // namespace jvmsim
