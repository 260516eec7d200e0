#include "apps/cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "notebooks-export/json.hpp"
#include "notebooks-export/table.hpp"
#include "study/bad_input.hpp"

namespace jvmsim::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_to(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream file(path, std::ios::binary);
    if (!file) return last_error();
    write(file);
    file.close();
    return file ? std::error_code{} : last_error();
}

/// A file that is being written. It goes, also if the writer throws.
struct Draft {
    fs::path path;

    ~Draft() {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
};

}  // namespace

void print(const std::string& text) {
    if (!(std::cout << printable(text) << std::flush))
        throw BadInput("cannot write the answer: " + last_error().message());
}

void print(const Json& value) { print(dump(value)); }

void warn(const std::vector<std::string>& warnings) {
    std::set<std::string> said;
    for (const std::string& warning : warnings) {
        if (said.insert(warning).second) std::cerr << "warning: " << printable(warning) << '\n';
    }
}

void show_progress(const std::string& text) {
    if (isatty(STDERR_FILENO) == 0) return;
    // Blanks, not an escape sequence, wipe the last line: the program writes none, so NO_COLOR and TERM=dumb hold.
    static std::atomic<std::size_t> shown = 0;
    std::cerr << fmt::format("\r{:{}}\r{}", "", shown.exchange(text.size()), text) << std::flush;
}

void require_writable(const std::string& path, bool force) {
    if (fs::is_regular_file(path) && !force) {
        throw BadInput(fmt::format("{} exists already; choose another name, or add --force", path));
    }
    if (!fs::is_directory(fs::absolute(path).parent_path()))
        throw BadInput(fmt::format("cannot write {}: its folder does not exist", path));
}

void write_file(const std::string& path, const std::string& text) {
    write_file(path, [&](std::ostream& file) { file << text; });
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        // A device or a pipe cannot be replaced, only written to.
        error = write_to(path, write);
    } else {
        const fs::path target = fs::exists(status) ? fs::canonical(path) : fs::path(path);
        const Draft draft{fmt::format("{}.{}.part", target.string(), getpid())};
        error = write_to(draft.path, write);
        if (!error && fs::exists(status)) fs::permissions(draft.path, status.permissions(), error);
        if (!error) fs::rename(draft.path, target, error);
    }
    if (error) throw BadInput(fmt::format("cannot write {}: {}", path, error.message()));
}

}  // namespace jvmsim::cli
