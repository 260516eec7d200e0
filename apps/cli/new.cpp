#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "models/spelling.hpp"
#include "study/built_ins.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim::cli {

Exit new_command(const Request& request) {
    const BuiltIn* const built_in = find_built_in(request.scenario);
    if (built_in == nullptr) {
        throw BadInput(fmt::format("there is no built-in scenario \"{}\"; {}", request.scenario,
                                   spelling_hint(request.scenario, names_in(built_ins()))));
    }
    const std::string text(built_in->text);
    if (request.output == "-") {
        request.json ? print(ScenarioFile(request.scenario, text).json()) : print(text);
        return Exit::done;
    }
    const std::string path = request.output.empty() ? fmt::format("{}.json", built_in->name) : request.output;
    write_file(path, text, request.force ? IfExists::replace : IfExists::refuse);
    request.json ? print(Json{{"file", path}}) : print(fmt::format("Wrote {0}. Edit it, then: jvmsim run {0}\n", path));
    return Exit::done;
}

}  // namespace jvmsim::cli
