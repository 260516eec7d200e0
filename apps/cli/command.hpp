#pragma once

#include <memory>
#include <span>

#include "apps/cli/options.hpp"
#include "apps/cli/output.hpp"

namespace jvmsim::cli {

/// One command of the program: it declares its options, and then runs with their values.
class Command {
public:
    struct About {
        const char* name;
        const char* question;
        /// The arguments of a typical call.
        const char* example;
    };

    virtual ~Command() = default;
    virtual About declare(Options& options) = 0;
    /// With `json`, it prints one JSON value and nothing else.
    virtual Exit run(bool json) = 0;
};

std::unique_ptr<Command> run_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> sweep_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> tune_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> flags_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> fit_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> jstat_command();
std::unique_ptr<Command> jstack_command();
std::unique_ptr<Command> loaders_command();
std::unique_ptr<Command> workshop_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> new_command();
std::unique_ptr<Command> schema_command();
std::unique_ptr<Command> completion_command();

using CommandMaker = std::unique_ptr<Command> (*)();

/// In the order of --help.
std::span<const CommandMaker> command_makers();

}  // namespace jvmsim::cli
