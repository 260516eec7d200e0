#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "apps/cli/commands.hpp"
#include "models/spelling.hpp"
#include "notebooks-export/table.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"
#include "study/scenario_file/scenario_reader.hpp"

namespace jvmsim::cli {
namespace {

using Command = Exit (*)(const Request&);

/// Takes the JVM's flags out of the arguments, in the order given: CLI11 would read -Xmx1g as five short options.
std::vector<std::string> take_jvm_flags(std::vector<std::string>& arguments) {
    std::vector<std::string> flags;
    std::vector<std::string> others;
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        std::vector<std::string> found;
        if (*word == "--flags" && word + 1 != arguments.end()) {
            found = split_flags(*++word);
        } else if (word->starts_with("--flags=")) {
            found = split_flags(word->substr(word->find('=') + 1));
        } else if (word->starts_with("-D") && word->find(" -") == std::string::npos) {
            found = {*word};
        } else if (is_jvm_flag(*word)) {
            found = split_flags(*word);
        } else {
            others.push_back(*word);
        }
        flags.insert(flags.end(), found.begin(), found.end());
    }
    arguments = std::move(others);
    return flags;
}

/// An option whose text is read by one of the scenario file's own parsers.
template <class Store>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const char* kind, const char* help, Store store) {
    const auto read = [name, store](const std::string& text) {
        try {
            store(text);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}: {}", name, error.what()));
        }
    };
    return command.add_option_function<std::string>(name, read, help)->type_name(kind)->trigger_on_parse();
}

void add_jvm_options(CLI::App& command, Changes& changes) {
    command.add_option("--flags", "JVM flags as one pasted string. Single -X and -D flags need no option.")
        ->type_name("TEXT");
    add_parsed(command, "--jdk", "N", "The JDK: 8, 1.8, 8u25, 17.0.15",
               [&](const std::string& text) { changes.jdk = parse_jdk(text); });
    command.add_option("--cpus", changes.cpus, "The machine's CPUs")->check(CLI::Range(1, 4096));
    add_parsed(command, "--memory", "SIZE", "The machine's memory", [&](const std::string& text) {
        changes.memory = parse_size(text);
        if (changes.memory < 16 * mib) throw BadInput("the least is 16m; a size without k, m or g is in bytes");
    });
}

void add_changes(CLI::App& command, Changes& changes) {
    add_jvm_options(command, changes);
    add_parsed(command, "--set", "NAME=VALUE", "Set a parameter of the scenario", [&](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) throw BadInput(fmt::format("\"{}\" is not NAME=VALUE", text));
        changes.set.emplace_back(text.substr(0, equals), text.substr(equals + 1));
    });
    add_parsed(command, "--duration", "TIME", "How long to simulate", [&](const std::string& text) {
        changes.duration = parse_time(text);
        if (changes.duration == 0ns || changes.duration > longest_time)
            throw BadInput("it must be over 0 and ten years at most");
    });
    add_parsed(command, "--costs", "FILE", "A cost profile, as `verify --save-costs` writes it",
               [&](const std::string& path) {
                   const JsonText file(path, read_text(path));
                   const Node::Context context{file};
                   read_costs(Node(context), changes.costs);
               });
    command.add_option("--seed", changes.seed, "The seed of all random draws (1)")->check(CLI::NonNegativeNumber);
    command.add_flag("--exact", changes.exact, "Simulate every step of every iteration as its own event");
}

void add_scenario(CLI::App& command, Request& request) {
    command.add_option("SCENARIO", request.scenario, "A file, or the name of a built-in scenario")->required();
    command.add_option("--variant", request.changes.variant, "One of the scenario's variants");
    add_changes(command, request.changes);
}

void add_runs(CLI::App& command, Request& request) {
    command.add_option("--runs", request.runs, "Repeat with timing noise and other seeds, for a range")
        ->check(CLI::Range(1, 1000));
}

void add_commands(CLI::App& app, Request& request, Command& chosen) {
    const auto add = [&](const char* name, Command command, const char* help, const char* example) -> CLI::App& {
        CLI::App& added = *app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
        added.footer(fmt::format("Example: jvmsim {} {}", name, example));
        added.add_flag("--json", request.json, "Print one JSON value and nothing else");
        return added;
    };
    CLI::App& run = add("run", run_command, "What happens, and why?", "aviator-churn -XX:MetaspaceSize=1g");
    add_scenario(run, request);
    add_runs(run, request);

    CLI::App& compare = add("compare", compare_command, "How do the variants differ? With flags: before and after.",
                            "log4j-production -Dsun.reflect.inflationThreshold=2147483647");
    add_scenario(compare, request);
    add_runs(compare, request);

    CLI::App& check = add("check", check_command, "Does every expectation hold?", "scenarios --junit report.xml");
    check.add_option("PATH", request.words, "Scenario files, folders of them, or built-in names")->required();
    check.add_option("--junit", request.junit, "Also write the result as JUnit XML")->type_name("FILE");
    add_changes(check, request.changes);

    CLI::App& flags = add("flags", flags_command, "What would this JVM make of these flags?",
                          "--jdk 17 --cpus 2 --memory 2g --flags \"$JAVA_OPTS\"");
    add_jvm_options(flags, request.changes);
    flags.get_option("--jdk")->required();

    add("list", list_command, "What is built in?", "Metaspace")
        .add_option("WORD", request.words, "Only scenarios that mention these");

    CLI::App& copy = add("new", new_command, "Write a copy of a built-in scenario to edit", "service -o mine.json");
    copy.add_option("NAME", request.scenario, "A built-in scenario")->required();
    copy.add_option("-o,--output", request.output, "The file to write (NAME.json), or - for standard output")
        ->type_name("FILE");
    copy.add_flag("--force", request.force, "Replace the file if it exists");
}

/// Names the first argument that nothing took, with the nearest that something would have.
std::string complaint_about_extras(const CLI::App& app, const std::string& extra) {
    std::vector<std::string> valid;
    if (app.get_subcommands().empty()) {
        for (const CLI::App* command : app.get_subcommands({})) valid.push_back(command->get_name());
        return fmt::format("unknown command \"{}\"; {}", extra, spelling_hint(extra, valid));
    }
    if (!extra.starts_with('-')) return fmt::format("\"{}\" is one argument too many", extra);
    for (const CLI::Option* option : app.get_subcommands().front()->get_options()) {
        if (option->nonpositional()) valid.push_back(option->get_name());
    }
    return fmt::format("unknown option \"{}\"; {}", extra, spelling_hint(extra.substr(0, extra.find('=')), valid));
}

Exit dispatch(std::vector<std::string> arguments) {
    CLI::App app("Simulates HotSpot's heap, Metaspace, class loaders and reflection.", "jvmsim");
    app.set_version_flag("--version", "jvmsim " JVMSIM_VERSION)->group("Options");
    app.allow_extras()->require_subcommand(0, 1);
    Request request;
    Command command = nullptr;
    add_commands(app, request, command);
    request.changes.flags = take_jvm_flags(arguments);
    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
    } catch (const CLI::Success& asked) {
        app.exit(asked);
        return Exit::done;
    }
    if (const auto extras = app.remaining(true); !extras.empty())
        throw BadInput(complaint_about_extras(app, extras.front()));
    if (command == nullptr) {
        std::cerr << app.help();
        return Exit::bad_input;
    }
    if (!request.changes.flags.empty() && app.get_subcommands().front()->get_option_no_throw("--flags") == nullptr) {
        throw BadInput(fmt::format("this command takes no JVM flags, but got {}", request.changes.flags.front()));
    }
    return command(request);
}

}  // namespace
}  // namespace jvmsim::cli

int main(int count, char** values) {
    // A closed pipe is then an error like any other.
    (void)std::signal(SIGPIPE, SIG_IGN);
    try {
        return static_cast<int>(jvmsim::cli::dispatch({values + 1, values + count}));
    } catch (const std::exception& error) {
        std::cerr << "jvmsim: " << jvmsim::printable(error.what()) << '\n';
        return static_cast<int>(jvmsim::cli::Exit::bad_input);
    }
}
