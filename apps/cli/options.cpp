#include "apps/cli/options.hpp"

#include <fmt/format.h>

#include <cmath>

#include "study/quantities.hpp"
#include "study/scenario_file/scenario_reader.hpp"

namespace jvmsim::cli {
namespace {

Count whole_number(const std::string& text, Count least, Count most) {
    const double value = parse_number(text);
    if (value != std::floor(value) || value < real(least) || value > real(most)) {
        throw BadInput(fmt::format("\"{}\" is not a whole number from {} to {}", text, least, format_count(most)));
    }
    return whole(value);
}

}  // namespace

void Options::argument(std::string name, std::string help, std::string& value) {
    text(std::move(name), "", std::move(help), value).required = true;
}

void Options::arguments(std::string name, std::string help, std::vector<std::string>& values, bool required) {
    const auto store = [&values](const std::string& word) { values.push_back(word); };
    all.push_back({std::move(name), "", std::move(help), store, required, true});
}

Options::Option& Options::option(std::string name, std::string kind, std::string help, Store store) {
    return all.emplace_back(Option{std::move(name), std::move(kind), std::move(help), std::move(store)});
}

Options::Option& Options::text(std::string name, std::string kind, std::string help, std::string& value) {
    return option(std::move(name), std::move(kind), std::move(help),
                  [&value](const std::string& text) { value = text; });
}

void Options::number(std::string name, std::string help, std::optional<int>& value, int least, int most) {
    option(std::move(name), "N", std::move(help), [&value, least, most](const std::string& text) {
        value = static_cast<int>(whole_number(text, least, most));
    });
}

void Options::flag(std::string name, std::string help, bool& value) {
    option(std::move(name), "", std::move(help), [&value](const std::string&) { value = true; });
}

void Options::jvm(Changes& changes, bool needs_jdk) {
    jvm_flags = &changes.flags;
    // The parser takes these out first, with the single flags, so that their order is kept.
    option("--flags", "TEXT", "JVM flags as one pasted string. Single -X and -D flags need no option.",
           [](const std::string&) {});
    option("--jdk", "N", "The JDK: 8, 1.8, 8u25, 17.0.15", [&](const std::string& text) {
        changes.jdk = parse_jdk(text);
    }).required = needs_jdk;
    number("--cpus", "The machine's CPUs", changes.cpus, 1, most_cpus);
    option("--memory", "SIZE", "The machine's memory, or the container's limit", [&](const std::string& text) {
        changes.memory = parse_size(text);
        check_limits(changes);
    });
}

void Options::changes(Changes& changes) {
    jvm(changes);
    option("--set", "NAME=VALUE", "Set a parameter of the scenario", [&](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) throw BadInput(fmt::format("\"{}\" is not NAME=VALUE", text));
        changes.set.emplace_back(text.substr(0, equals), text.substr(equals + 1));
    });
    option("--duration", "TIME", "How long to simulate", [&](const std::string& text) {
        changes.duration = parse_time(text);
        check_limits(changes);
    });
    option("--costs", "FILE", "A cost profile, as `verify --save-costs` writes it", [&](const std::string& path) {
        const JsonText file(path, read_text(path));
        const Node::Context context{file};
        read_costs(Node(context), changes.costs);
    });
    option("--seed", "N", "The seed of all random draws (1)", [&](const std::string& text) {
        changes.seed = static_cast<std::uint64_t>(whole_number(text, 0, 1'000'000'000'000'000));
    });
    flag("--exact", "Simulate every step of every iteration as its own event", changes.exact);
    option("--time-limit", "TIME", "Give up at once on a run that would take longer to compute (1h)",
           [&](const std::string& text) {
               changes.time_limit = parse_time(text);
               check_limits(changes);
           });
}

void Options::scenario(std::string& name, Changes& changes) {
    argument("SCENARIO", "A file, the name of a built-in scenario, or a GC log to fit", name);
    text("--variant", "NAME", "One of the scenario's variants", changes.variant);
    this->changes(changes);
}

void Options::runs(std::optional<int>& runs) {
    number("--runs", "Repeat with timing noise and other seeds, for a range", runs, 1, 1000);
}

}  // namespace jvmsim::cli
