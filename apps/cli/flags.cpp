#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/this_machine.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/terminal.hpp"

namespace jvmsim::cli {

Exit flags_command(const Request& request) {
    const Changes& given = request.changes;
    const JvmSpec spec{given.jdk.value_or(JdkVersion{}),
                       {given.flags},
                       given.cpus.value_or(available_cpus()),
                       given.memory.value_or(available_memory())};
    const Launch jvm = launch(spec);
    // The answer itself sorts the flags, so only the JDK is warned about.
    warn(warnings_about(spec, {.jdk = jvm.jdk, .flags = {}, .verdicts = {}}));
    request.json ? print(json_of_launch(spec, jvm)) : print(text_of_launch(spec, jvm));
    return jvm.refusal ? Exit::failed : Exit::done;
}

}  // namespace jvmsim::cli
