#include "apps/cli/inputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "apps/cli/output.hpp"
#include "notebooks-export/fitting.hpp"
#include "study/bad_input.hpp"
#include "study/gclog/reader.hpp"

namespace jvmsim::cli {

namespace fs = std::filesystem;

std::vector<Input> open_inputs(const std::vector<std::string>& paths) {
    constexpr std::size_t most_files = 1000;
    std::vector<Input> inputs;
    std::set<fs::path> opened;
    std::error_code ignored;
    for (const std::string& path : paths) {
        std::set<fs::path> files;
        // Of an unpacked WAR, only its jars and log4j2's configuration.
        const bool is_war = fs::is_directory(fs::path(path) / "WEB-INF/lib", ignored);
        for (const auto& entry : fs::directory_iterator(fs::path(path) / "WEB-INF/classes", ignored)) {
            if (entry.path().filename().string().starts_with("log4j2")) files.insert(entry);
        }
        for (const auto& entry : fs::directory_iterator(is_war ? path + "/WEB-INF/lib" : path, ignored)) {
            if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) files.insert(entry);
        }
        if (files.empty()) files.insert(path);
        if (files.size() + inputs.size() > most_files)
            throw BadInput(fmt::format("{} files at most can be read at once", most_files));
        for (const fs::path& file : files) {
            const fs::path real = fs::canonical(file, ignored);
            if (opened.insert(real.empty() ? file : real).second) inputs.push_back(open_input(file.string()));
        }
    }
    return inputs;
}

bool is_gc_log(const std::string& name) {
    std::error_code ignored;
    // A pipe can be read only once, and a scenario may quote a log.
    if (!fs::is_regular_file(name, ignored) || name.ends_with(".json") || name.ends_with(".jsonc")) return false;
    const Input input = open_input(name);
    return input.head().find("\"activities\"") == std::string_view::npos && looks_like_gc_log(input);
}

ScenarioFile open_scenario(const std::string& name) {
    if (!is_gc_log(name)) return ScenarioFile::open(name);
    Fit fit = fit_scenario(open_inputs({name}));
    warn(warnings_about(fit, name));
    return {name, std::move(fit.text)};
}

}  // namespace jvmsim::cli
