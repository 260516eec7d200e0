#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "models/cost_factors.hpp"
#include "models/costs.hpp"
#include "study/built_ins.hpp"

namespace jvmsim::cli {
namespace {

constexpr auto files = std::to_array<BuiltIn>({
#include "embedded/schema.inc"
});

/// The file in scenarios/ allows any name for a cost, since the names and their meanings stand in models/.
Json schema_with_costs() {
    Json schema = Json::parse(files.front().text);
    Json& costs = schema["definitions"]["costs"];
    const auto add = [&](std::string_view name, const std::string& description) {
        Json& entry = costs["properties"][std::string(name)] = costs["additionalProperties"];
        entry["description"] = description;
    };
    costs["properties"] = Json::object();
    for (const CostFactor& factor : cost_factors) add(factor.name, fmt::format("{}. A factor.", factor.meaning));
    for (const CostEntry& cost : cost_table) {
        constexpr std::array units{"A time, or nanoseconds", "A size", "A share"};
        add(cost.name, fmt::format("{}. {}.", cost.meaning, units[static_cast<std::size_t>(cost.unit)]));
    }
    costs["additionalProperties"] = false;
    return schema;
}

class SchemaCommand final : public Command {
public:
    About declare(Options& /*options*/) override {
        return {"schema", "Print the JSON Schema of scenario files, for editors", "> scenario.schema.json"};
    }

    Exit run(bool /*json*/) override {
        print(schema_with_costs());
        return Exit::done;
    }
};

}  // namespace

std::unique_ptr<Command> schema_command() { return std::make_unique<SchemaCommand>(); }

}  // namespace jvmsim::cli
