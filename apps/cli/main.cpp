#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <sstream>

#include "apps/cli/command.hpp"
#include "models/spelling.hpp"
#include "notebooks-export/table.hpp"
#include "study/flag_text.hpp"

namespace jvmsim::cli {
namespace {

constexpr std::array makers{
    run_command,     compare_command, sweep_command,   merge_command,      tune_command,
    check_command,   flags_command,   inspect_command, fit_command,        verify_command,
    explain_command, jstat_command,   jstack_command,  loaders_command,    workshop_command,
    list_command,    new_command,     schema_command,  completion_command,
};

constexpr const char* examples = R"(Examples:
  jvmsim compare log4j-load-test                  A real incident, and its fixes side by side
  jvmsim new service                              A scenario of your own, as service.json
  jvmsim compare service.json -XX:+UseG1GC        Before and after a flag
  jvmsim sweep service.json --vary Xmx=2g,3g,4g   Across settings
  jvmsim inspect gc.log --html report.html        What happened in a real JVM

`jvmsim COMMAND --help` tells more. The exit status is 0 when done, 1 when a check fails, and 2 for bad input.)";

struct Declared {
    std::unique_ptr<Command> command;
    Options options;
};

/// Takes the JVM's flags out of the arguments, in the order given: CLI11 would read -Xmx1g as five short options.
std::vector<std::string> take_jvm_flags(std::vector<std::string>& arguments) {
    std::vector<std::string> flags;
    std::vector<std::string> others;
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        std::vector<std::string> found;
        if (*word == "--flags" && word + 1 != arguments.end()) {
            found = split_flags(*++word);
        } else if (*word == "--vary" && word + 1 != arguments.end()) {
            // An axis may be named with its dashes.
            others.push_back("--vary=" + *++word);
        } else if (*word == "-gc" || *word == "-gcutil" || *word == "-gccause") {
            // As jstat takes them.
            others.push_back("-" + *word);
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

void add_option(CLI::App& command, const Options::Option& option) {
    const auto store = [&option](const std::string& text) {
        try {
            option.store(text);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}: {}", option.name.substr(option.name.find(',') + 1), error.what()));
        }
    };
    if (option.name.starts_with('-') && option.kind.empty()) {
        command.add_flag_callback(option.name, [store] { store(""); }, option.help);
        return;
    }
    CLI::Option* const added =
        command.add_option(option.name, option.help)->each(store)->type_name(option.kind)->required(option.required);
    if (option.many) added->expected(1, -1)->allow_extra_args();
    if (option.name.starts_with('-')) added->take_all();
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
    app.allow_extras()->require_subcommand(0, 1)->footer(examples);
    if (!arguments.empty() && arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    bool json = false;
    std::map<std::string, Declared> commands;
    for (const auto make : makers) {
        Declared declared{make(), {}};
        declared.options.flag("--json", "Print one JSON value and nothing else", json);
        const Command::About about = declared.command->declare(declared.options);
        CLI::App& command = *app.add_subcommand(about.name, about.question);
        command.footer(fmt::format("Example: jvmsim {} {}", about.name, about.example));
        for (const Options::Option& option : (commands[about.name] = std::move(declared)).options.all)
            add_option(command, option);
    }
    const std::vector<std::string> typed = arguments;
    const std::vector<std::string> flags = take_jvm_flags(arguments);
    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
    } catch (const CLI::Success& asked) {
        std::ostringstream answer;
        app.exit(asked, answer);
        print(answer.str());
        return Exit::done;
    }
    if (const auto extras = app.remaining(true); !extras.empty())
        throw BadInput(complaint_about_extras(app, extras.front()));
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return Exit::bad_input;
    }
    const Declared& chosen = commands.at(app.get_subcommands().front()->get_name());
    if (chosen.options.jvm_flags != nullptr) {
        *chosen.options.jvm_flags = flags;
    } else if (!flags.empty()) {
        throw BadInput(fmt::format("this command takes no JVM flags, but got {}", flags.front()));
    }
    if (chosen.options.typed != nullptr) *chosen.options.typed = typed;
    return chosen.command->run(json);
}

}  // namespace

std::span<const CommandMaker> command_makers() { return makers; }

}  // namespace jvmsim::cli

int main(int count, char** values) {
    // A closed pipe or a file past its quota is then an error like any other.
    (void)std::signal(SIGPIPE, SIG_IGN);
    (void)std::signal(SIGXFSZ, SIG_IGN);
    try {
        return static_cast<int>(jvmsim::cli::dispatch({values + 1, values + count}));
    } catch (const std::exception& error) {
        std::cerr << "jvmsim: " << jvmsim::printable(error.what()) << '\n';
        return static_cast<int>(jvmsim::cli::Exit::bad_input);
    }
}
