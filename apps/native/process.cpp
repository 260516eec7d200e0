#include "apps/native/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "study/bad_input.hpp"

namespace jvmsim {
namespace {

namespace fs = std::filesystem;

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};
volatile std::sig_atomic_t interrupted = 0;

[[noreturn]] void fail(std::string_view action) {
    throw BadInput(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
}

/// In the child, between fork and exec.
[[noreturn]] void become(const std::vector<char*>& arguments, const fs::path& folder, int input, int output) {
    if (chdir(folder.c_str()) != 0) _exit(126);
    if (dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) _exit(126);
    // These would add flags that the prediction knows nothing of.
    for (const char* name : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"}) unsetenv(name);
    execv(arguments[0], arguments.data());
    _exit(127);
}

/// Nothing if that takes longer than `limit`, or is interrupted.
std::optional<std::string> read_to_end(int pipe, Duration limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    std::string text;
    std::array<char, 1U << 16U> buffer{};
    for (pollfd ready{pipe, POLLIN, 0}; interrupted == 0 && std::chrono::steady_clock::now() < deadline;) {
        if (poll(&ready, 1, 50) <= 0) continue;
        const ssize_t size = read(pipe, buffer.data(), buffer.size());
        if (size <= 0) return text;
        text.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return std::nullopt;
}

}  // namespace

LocalWorkbench::LocalWorkbench() {
    std::string pattern = (fs::temp_directory_path() / "jvmsim-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) fail("make a temporary folder");
    folder_ = pattern;
    for (const int signal : stop_signals) (void)std::signal(signal, [](int /*signal*/) { interrupted = 1; });
}

LocalWorkbench::~LocalWorkbench() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    for (const int signal : stop_signals) (void)std::signal(signal, SIG_DFL);
}

void LocalWorkbench::write(const std::string& name, std::string_view text) {
    if (!(std::ofstream(folder_ / name, std::ios::binary) << text << std::flush))
        fail("write " + (folder_ / name).string());
}

std::string LocalWorkbench::read(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    return std::move(text).str();
}

Workbench::Finished LocalWorkbench::run(const std::vector<std::string>& command, Duration limit) {
    std::vector<std::string> words = command;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    // The child's input stays open as long as this process lives, so it can tell even if we are killed.
    std::array<int, 2> lifeline{};
    std::array<int, 2> output{};
    if (pipe(lifeline.data()) != 0 || pipe(output.data()) != 0 || fcntl(lifeline[1], F_SETFD, FD_CLOEXEC) != 0)
        fail("make a pipe");
    const pid_t child = fork();
    if (child == 0) become(arguments, folder_, lifeline[0], output[1]);
    close(output[1]);
    const std::optional<std::string> said = read_to_end(output[0], limit);
    int status = 0;
    if (child > 0 && !said) kill(child, SIGKILL);
    if (child > 0) waitpid(child, &status, 0);
    for (const int end : {lifeline[0], lifeline[1], output[0]}) close(end);
    if (child < 0) fail("start " + command.front());
    if (interrupted != 0) throw BadInput("interrupted");
    if (!said)
        throw BadInput(fmt::format("{} did not end in {:.0f} s, and was stopped", command.front(), seconds(limit)));
    return {WIFEXITED(status) && WEXITSTATUS(status) == 0, *said};
}

fs::path find_java(const std::string& given) {
    std::vector<fs::path> candidates{given, fs::path(given) / "bin" / "java"};
    const char* const search_path = std::getenv("PATH");
    std::istringstream folders(given.find('/') == std::string::npos && search_path != nullptr ? search_path : "");
    for (std::string folder; std::getline(folders, folder, ':');) candidates.push_back(fs::path(folder) / given);
    for (const fs::path& candidate : candidates) {
        std::error_code ignored;
        if (fs::is_regular_file(candidate, ignored) && access(candidate.c_str(), X_OK) == 0)
            return fs::canonical(candidate);
    }
    throw BadInput(fmt::format("--java: \"{}\" is neither a java program nor the home of a JDK", given));
}

}  // namespace jvmsim
