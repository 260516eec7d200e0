#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/fitting.hpp"

namespace jvmsim::cli {
namespace {

class FitCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("GC_LOG",
                          "A GC log's files, and any thread dumps, application logs, WAR or lib folder, and output of "
                          "jstat -gc or jcmd",
                          paths_);
        options.text("-o,--output", "FILE", "The scenario to write, or - for standard output", output_).required = true;
        options.flag("--force", "Replace the file if it exists", force_);
        options.jvm(given_);
        return {"fit", "Which scenario behaves like this log? Flags are those that the JVM ran with.",
                "gc.log dumps.txt -o service.json"};
    }

    Exit run(bool json) override {
        if (output_ != "-") require_writable(output_, force_);
        const Fit fit = fit_scenario(open_inputs(paths_), given_);
        if (output_ == "-") {
            json ? print(ScenarioFile("-", fit.text).json()) : print(fit.text);
            return Exit::done;
        }
        write_file(output_, fit.text);
        json ? print(json_of_fit(fit, output_)) : print(text_of_fit(fit, output_));
        return Exit::done;
    }

private:
    std::vector<std::string> paths_;
    std::string output_;
    bool force_ = false;
    Changes given_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace jvmsim::cli
