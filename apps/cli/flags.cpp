#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/native/this_machine.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {
namespace {

class FlagsCommand final : public Command {
public:
    About declare(Options& options) override {
        options.jvm(changes_, true);
        return {"flags", "What would this JVM make of these flags?",
                "--jdk 17 --cpus 2 --memory 2g --flags \"$JAVA_OPTS\""};
    }

    Exit run(bool json) override {
        const Changes& given = changes_;
        const JvmSpec spec{given.jdk.value_or(JdkVersion{}),
                           {given.flags},
                           given.cpus.value_or(available_cpus()),
                           given.memory.value_or(available_memory())};
        const Launch jvm = launch(spec);
        // The answer itself sorts the flags, so only the JDK is warned about.
        warn(warnings_about(spec, {.jdk = jvm.jdk, .flags = {}, .verdicts = {}}));
        json ? print(json_of_launch(spec, jvm)) : print(text_of_launch(spec, jvm));
        return jvm.refusal ? Exit::failed : Exit::done;
    }

private:
    Changes changes_;
};

}  // namespace

std::unique_ptr<Command> flags_command() { return std::make_unique<FlagsCommand>(); }

}  // namespace jvmsim::cli
