#include "apps/cli/inputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "study/bad_input.hpp"

namespace jvmsim::cli {

namespace fs = std::filesystem;

std::vector<Input> open_inputs(const std::vector<std::string>& paths) {
    constexpr std::size_t most_files = 1000;
    std::vector<Input> inputs;
    std::set<fs::path> opened;
    std::error_code ignored;
    for (const std::string& path : paths) {
        std::set<fs::path> files;
        for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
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

}  // namespace jvmsim::cli
