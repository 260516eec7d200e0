#include "notebooks-export/jdk_tools/java_names.hpp"

#include <cctype>

namespace jvmsim {

std::string class_for(std::string_view name) {
    std::string text = "app.";
    bool starts_word = true;
    for (const char each : name) {
        const auto byte = static_cast<unsigned char>(each);
        const bool belongs = std::isalnum(byte) != 0 || byte >= 0x80;
        if (belongs) text += starts_word ? static_cast<char>(std::toupper(byte)) : each;
        starts_word = !belongs;
    }
    return text;
}

std::string loader_class(const Scenario& scenario, std::size_t loader, const JdkProfile& jdk) {
    if (loader > 0) return class_for(scenario.loaders[loader].name) + "ClassLoader";
    return jdk.wording.modules ? "jdk.internal.loader.ClassLoaders$AppClassLoader" : "sun.misc.Launcher$AppClassLoader";
}

std::string_view reflection_package(const JdkProfile& jdk) {
    return jdk.wording.modules ? "jdk.internal.reflect" : "sun.reflect";
}

}  // namespace jvmsim
