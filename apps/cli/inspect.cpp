#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/exports.hpp"
#include "apps/cli/inputs.hpp"
#include "notebooks-export/inspection.hpp"

namespace jvmsim::cli {
namespace {

class InspectCommand final : public Command {
public:
    About declare(Options& options) override {
        options.arguments("GC_LOG", "A log's files in any order, plain or gzip; their folder; or - for standard input",
                          paths_);
        exports_.declare(options);
        return {"inspect", "What happened in this real GC log?", "gc.log*"};
    }

    Exit run(bool json) override {
        exports_.check();
        const Inspection inspection = inspect(open_inputs(paths_), exports_.record());
        if (exports_.wanted())
            exports_.write(report_of(inspection, exports_.series().front()),
                           {paths_.front(), nullptr, text_of_inspection(inspection)});
        json ? print(json_of_inspection(inspection)) : print(text_of_inspection(inspection));
        return Exit::done;
    }

private:
    std::vector<std::string> paths_;
    Exports exports_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace jvmsim::cli
