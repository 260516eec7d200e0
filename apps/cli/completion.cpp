// Shell completion. Each shell's script only asks the program what may follow the line that has been typed.

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "apps/cli/command.hpp"
#include "models/flags/flag_table.hpp"
#include "models/flags/real_flags.hpp"
#include "models/spelling.hpp"
#include "study/built_ins.hpp"
#include "study/scenario_file/step_reader.hpp"
#include "study/sweep/setting.hpp"

namespace jvmsim::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr auto scripts = std::to_array<BuiltIn>({
#include "embedded/completion.inc"
});

/// The words that could take the place of the last word of a command line. None leaves it to the shell's file names.
class Completer {
public:
    explicit Completer(const std::string& line) {
        boost::split(words_, line, boost::is_space(), boost::token_compress_on);
        last_ = words_.back();
        words_.pop_back();
        const bool names_command = words_.size() <= 1 || (words_.size() == 2 && words_[1] == "help");
        for (const CommandMaker make : command_makers()) {
            const std::unique_ptr<Command> command = make();
            Options options;
            const std::string name = command->declare(options).name;
            if (names_command) offer(name);
            if (!names_command && name == words_[1]) complete(options);
        }
        if (words_.size() == 1) offer_all({"--help", "--version"});
    }

    std::set<std::string> found;

private:
    void offer(const std::string& word) {
        if (word.starts_with(last_)) found.insert(word);
    }

    void offer_all(const Words& words) {
        for (const std::string& word : words) offer(word);
    }

    static std::string long_name(const Options::Option& option) {
        return option.name.substr(option.name.find(',') + 1);
    }

    void complete(const Options& options) {
        const auto awaiting_value = [&](const std::string& word) {
            return std::ranges::find_if(options.all, [&](const Options::Option& option) {
                return !option.kind.empty() && (long_name(option) == word || option.name.starts_with(word + ","));
            });
        };
        for (std::size_t at = 2; at < words_.size() && subject_.empty(); ++at) {
            if (!words_[at].starts_with('-') && awaiting_value(words_[at - 1]) == options.all.end())
                subject_ = words_[at];
        }
        if (const auto option = awaiting_value(words_.back()); option != options.all.end())
            return offer_values(long_name(*option));
        if (options.jvm_flags != nullptr && (last_.starts_with("-X") || last_.starts_with("-D")))
            return offer_jvm_flags();
        if (last_.starts_with('-')) offer_all({"--help", "--json"});
        for (const Options::Option& option : options.all) {
            if (option.name.starts_with('-') != last_.starts_with('-')) continue;
            if (last_.starts_with('-')) {
                offer(long_name(option));
            } else if (subject_.empty() || option.many) {
                offer_values(option.name);
            }
        }
    }

    void offer_values(const std::string& name) {
        if (name == "SCENARIO" || name == "PATH") offer_scenario_files();
        if (name == "SCENARIO" || name == "PATH" || name == "NAME") offer_all(names_in(built_ins()));
        if (name == "SHELL") offer_all(names_in(scripts));
        if (name == "--variant" || name == "--set" || name == "--vary") offer_from_scenario(name == "--variant");
        if (name == "--jdk") {
            for (const int release : modelled_releases()) offer(std::to_string(release));
        } else if (name == "--vary") {
            offer_all({"jdk=", "collector=", "variant=", "cpus=", "memory=", "Xms=", "Xmx=", "Xmn="});
            for (const ModelledFlag& flag : flag_table) offer(fmt::format("{}=", flag.name));
        }
    }

    void offer_scenario_files() {
        const std::string folder = last_.substr(0, last_.rfind('/') + 1);
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
            const std::string name = entry.path().filename();
            if (name.starts_with('.')) continue;
            if (entry.is_directory(ignored)) offer(fmt::format("{}{}/", folder, name));
            if (name.ends_with(".json") || name.ends_with(".jsonc")) offer(folder + name);
        }
    }

    void offer_from_scenario(bool variants) try {
        const ScenarioFile file = ScenarioFile::open(subject_);
        if (variants) return offer_all(file.variants());
        for (const auto& parameter : file.context().parameters) offer(parameter.first + "=");
    } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): a line that is half typed may name no scenario yet.
    }

    void offer_jvm_flags() {
        for (const ModelledFlag& flag : flag_table) {
            const RealFlag* const real = find_real_flag(flag.name);
            if (real == nullptr) {
                if (flag.name.find('.') != std::string_view::npos) offer(fmt::format("-D{}=", flag.name));
            } else if (real->types.find(static_cast<char>(FlagType::boolean)) != std::string_view::npos) {
                offer_all({fmt::format("-XX:+{}", flag.name), fmt::format("-XX:-{}", flag.name)});
            } else {
                offer(fmt::format("-XX:{}=", flag.name));
            }
        }
    }

    Words words_;
    std::string last_;
    /// The command's first argument, if it has been typed.
    std::string subject_;
};

class CompletionCommand final : public Command {
public:
    About declare(Options& options) override {
        options.text("SHELL", "", "bash, zsh or fish", shell_);
        options.option("--after", "LINE", "Print the words that could complete this command line",
                       [this](const std::string& line) { line_ = line; });
        return {"completion", "Print the script that completes jvmsim's command line in a shell", "bash"};
    }

    Exit run(bool json) override {
        if (line_) {
            const std::set<std::string> words = Completer(*line_).found;
            json ? print(Json{{"words", words}})
                 : print(fmt::format("{}{}", fmt::join(words, "\n"), words.empty() ? "" : "\n"));
            return Exit::done;
        }
        const auto script = std::ranges::find(scripts, shell_, &BuiltIn::name);
        if (script == scripts.end())
            throw BadInput(fmt::format("name a shell; {}", spelling_hint(shell_, names_in(scripts))));
        json ? print(Json{{"script", script->text}}) : print(std::string(script->text));
        return Exit::done;
    }

private:
    std::string shell_;
    std::optional<std::string> line_;
};

}  // namespace

std::unique_ptr<Command> completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace jvmsim::cli
