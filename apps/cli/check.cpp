#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/inputs.hpp"
#include "apps/native/parallel.hpp"
#include "apps/native/this_machine.hpp"
#include "notebooks-export/checks.hpp"
#include "notebooks-export/junit.hpp"
#include "study/workshop/lesson.hpp"

namespace jvmsim::cli {
namespace {

class CheckCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("PATH", "Scenario files, folders of them, built-in names, or a workshop lesson", words_);
        options.text("--junit", "FILE", "Also write the result as JUnit XML", junit_);
        options.flag("-q,--quiet", "List only the claims that fail", quiet_);
        options.number("-j,--jobs", "How many runs at once (one for each CPU)", jobs_, 1, 1024);
        options.changes(changes_);
        return {"check", "Does every expectation hold?", "scenarios --junit report.xml"};
    }

    Exit run(bool json) override {
        if (!junit_.empty()) require_writable(junit_, true);
        std::vector<ScenarioFile> files;
        std::vector<CheckedFile> results;
        for (const std::string& path : words_) {
            if (const std::optional<Lesson> lesson = is_gc_log(path) ? std::nullopt : Lesson::find(path)) {
                results.push_back(lesson->check(changes_));
                continue;
            }
            const std::size_t before = files.size();
            for (ScenarioFile& file : is_gc_log(path) ? std::vector{open_scenario(path)} : scenarios_at(path)) {
                if (!read_expectations(file).empty()) files.push_back(std::move(file));
            }
            if (files.size() == before) throw BadInput(fmt::format("{}: there is no \"expect\" to check here", path));
        }
        std::ranges::move(check(files, changes_, on_threads(jobs_.value_or(available_cpus()))),
                          std::back_inserter(results));
        bool all_hold = true;
        for (CheckedFile& result : results) {
            for (std::string& warning : result.warnings) warning.insert(0, result.name + ": ");
            warn(result.warnings);
            all_hold = all_hold && std::ranges::all_of(result.claims, &CheckedClaim::holds);
        }
        if (!junit_.empty()) write_file(junit_, junit_of(results));
        json ? print(json_of_checks(results)) : print(text_of_checks(results, quiet_));
        return all_hold ? Exit::done : Exit::failed;
    }

private:
    std::vector<std::string> words_;
    std::string junit_;
    Changes changes_;
    std::optional<int> jobs_;
    bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace jvmsim::cli
