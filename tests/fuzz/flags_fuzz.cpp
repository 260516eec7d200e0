// Any text is BadInput, or flags that a JDK refuses, or a JVM that starts and runs. Its length picks the JDK.

#include "models/flags/launch.hpp"
#include "models/simulate.hpp"
#include "study/final_flags.hpp"
#include "study/flag_text.hpp"
#include "study/scenario_file/scenario_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace jvmsim;
    static const ScenarioFile work("fuzz", R"({"jvm": {"jdk": 8}, "duration": "1s",
        "classes": {"c": {"size": "900k"}}, "methods": {"m": {}},
        "activities": {"a": {"count": 20, "steps": [{"allocate": "9m", "keep": 3}, {"invoke": "m"},
            {"define": "c", "loader": "new"}, {"system_gc": true, "every": 9}]}}})");
    constexpr std::array releases{7, 8, 11, 17, 21, 25};
    const Scenario scenario = work.scenario(
        {.jdk = JdkVersion{releases[size % releases.size()]}, .flags = split_flags(std::string(data, data + size))});
    final_flags(launch(scenario.jvm));
    simulate(scenario);
    return 0;
} catch (const jvmsim::BadInput&) {
    return 0;
}
