#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/junit.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {
namespace {

class CheckCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("PATH", "Scenario files, folders of them, or built-in names", words_);
        options.text("--junit", "FILE", "Also write the result as JUnit XML", junit_);
        options.changes(changes_);
        return {"check", "Does every expectation hold?", "scenarios --junit report.xml"};
    }

    Exit run(bool json) override {
        // Everything is read before anything runs, so that a typo in the last file costs no waiting.
        std::vector<ScenarioFile> files;
        for (const std::string& path : words_) {
            const std::size_t before = files.size();
            for (ScenarioFile& file : scenarios_at(path)) {
                if (!read_expectations(file).empty()) files.push_back(std::move(file));
            }
            if (files.size() == before) throw BadInput(fmt::format("{}: there is no \"expect\" to check here", path));
        }
        std::vector<CheckedFile> results;
        bool all_hold = true;
        for (const ScenarioFile& file : files) {
            CheckedFile& result = results.emplace_back(check(file, changes_));
            for (std::string& warning : result.warnings) warning.insert(0, file.name() + ": ");
            warn(result.warnings);
            all_hold = all_hold && std::ranges::all_of(result.claims, &CheckedClaim::holds);
        }
        if (!junit_.empty()) write_file(junit_, junit_of(results));
        json ? print(json_of_checks(results)) : print(text_of_checks(results));
        return all_hold ? Exit::done : Exit::failed;
    }

private:
    std::vector<std::string> words_;
    std::string junit_;
    Changes changes_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace jvmsim::cli
