#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "models/spelling.hpp"
#include "study/built_ins.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim::cli {
namespace {

class NewCommand final : public Command {
public:
    About declare(Options& options) override {
        options.argument("NAME", "A built-in scenario", scenario_);
        options.text("-o,--output", "FILE", "The file to write (NAME.json), or - for standard output", output_);
        options.flag("--force", "Replace the file if it exists", force_);
        return {"new", "Write a copy of a built-in scenario to edit", "service -o mine.json"};
    }

    Exit run(bool json) override {
        const BuiltIn* const built_in = find_built_in(scenario_);
        if (built_in == nullptr) {
            throw BadInput(fmt::format("there is no built-in scenario \"{}\"; {}", scenario_,
                                       spelling_hint(scenario_, names_in(built_ins()))));
        }
        const std::string text(built_in->text);
        if (output_ == "-") {
            json ? print(ScenarioFile(scenario_, text).json()) : print(text);
            return Exit::done;
        }
        const std::string path = output_.empty() ? fmt::format("{}.json", built_in->name) : output_;
        require_writable(path, force_);
        write_file(path, text);
        json ? print(Json{{"file", path}}) : print(fmt::format("Wrote {0}. Edit it, then: jvmsim run {0}\n", path));
        return Exit::done;
    }

private:
    std::string scenario_;
    std::string output_;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> new_command() { return std::make_unique<NewCommand>(); }

}  // namespace jvmsim::cli
