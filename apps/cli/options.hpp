#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::cli {

/// What a command takes. Each command declares it once, for the parser, for --help and for shell completion.
struct Options {
    /// Reads the value as typed. It may throw BadInput with the cause; the parser adds the option's name.
    using Store = std::function<void(const std::string&)>;

    struct Option {
        /// "SCENARIO" for an argument; "--runs" or "-o,--output" for an option.
        std::string name;
        /// What the value is, such as "FILE". Empty for a switch and for an argument.
        std::string kind;
        std::string help;
        Store store;
        bool required = false;
        /// An argument that takes all the remaining words. Any option may be repeated.
        bool many = false;
    };

    void argument(std::string name, std::string help, std::string& value);
    void arguments(std::string name, std::string help, std::vector<std::string>& values, bool required = true);
    Option& option(std::string name, std::string kind, std::string help, Store store);
    Option& text(std::string name, std::string kind, std::string help, std::string& value);
    void number(std::string name, std::string help, std::optional<int>& value, int least, int most);
    void flag(std::string name, std::string help, bool& value);

    /// JVM flags, --jdk, --cpus and --memory.
    void jvm(Changes& changes, bool needs_jdk = false);
    /// Those, and --set, --duration, --costs, --seed, --exact and --time-limit.
    void changes(Changes& changes);
    /// Those, and SCENARIO with its --variant.
    void scenario(std::string& name, Changes& changes);
    void runs(std::optional<int>& runs);

    std::vector<Option> all;
    /// Where -X and -D arguments go. Null if the command takes none.
    std::vector<std::string>* jvm_flags = nullptr;
    /// Where the whole command line goes, as it was typed. Null if the command does not want it.
    std::vector<std::string>* typed = nullptr;
};

}  // namespace jvmsim::cli
