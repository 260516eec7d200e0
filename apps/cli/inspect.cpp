#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/inspection.hpp"

namespace jvmsim::cli {
namespace {

class InspectCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("GC_LOG", "A log's files in any order, plain or gzip; their folder; or - for standard input",
                          paths_);
        return {"inspect", "What happened in this real GC log?", "gc.log*"};
    }

    Exit run(bool json) override {
        const Inspection inspection = inspect(open_inputs(paths_));
        json ? print(json_of_inspection(inspection)) : print(text_of_inspection(inspection));
        return Exit::done;
    }

private:
    std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace jvmsim::cli
