#pragma once

#include <filesystem>

#include "study/verify/workbench.hpp"

namespace jvmsim {

/// A temporary folder, and child processes that run in it. Neither outlives this object, even after Ctrl-C.
class LocalWorkbench final : public Workbench {
public:
    LocalWorkbench();
    LocalWorkbench(const LocalWorkbench&) = delete;
    LocalWorkbench& operator=(const LocalWorkbench&) = delete;
    ~LocalWorkbench() override;

    void write(const std::string& name, std::string_view text) override;
    std::string read(const std::string& name) override;
    Finished run(const std::vector<std::string>& command, Duration limit) override;

private:
    std::filesystem::path folder_;
};

/// The real path of a program given by path, by name on PATH, or by the home of its JDK. Throws BadInput.
std::filesystem::path find_java(const std::string& given);

}  // namespace jvmsim
