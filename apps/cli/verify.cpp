#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/inputs.hpp"
#include "apps/native/process.hpp"
#include "apps/native/this_machine.hpp"
#include "notebooks-export/json.hpp"
#include "notebooks-export/verification.hpp"
#include "study/run.hpp"
#include "study/verify/cost_fit.hpp"

namespace jvmsim::cli {
namespace {

namespace fs = std::filesystem;

std::string javac_beside(const fs::path& java) {
    // On JDK 8 the real java is in jre/bin.
    for (const fs::path& folder : {java.parent_path(), java.parent_path().parent_path().parent_path() / "bin"}) {
        if (fs::exists(folder / "javac")) return folder / "javac";
    }
    throw BadInput(
        fmt::format("--java: there is no javac beside {}; verify needs a JDK, not only a JRE", java.string()));
}

std::vector<std::string> log4j_in(const std::string& folder) {
    std::vector<std::string> jars;
    std::error_code ignored;
    for (const std::string part : {"log4j-api", "log4j-core"}) {
        std::string found;
        for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
            const std::string name = file.path().filename();
            if (name.starts_with(part) && name.ends_with(".jar"))
                found = std::max(found, fs::absolute(file.path()).string());
        }
        if (found.empty()) return {};
        jars.push_back(found);
    }
    return jars;
}

class VerifyCommand final : public Command {
public:
    About declare(Options& options) override {
        options.scenario(scenario_, changes_);
        options.text("--java", "PATH", "The java program of a JDK, or the JDK's home", java_).required = true;
        options.number("--runs", "How often to run the real JVM (1)", runs_, 1, 100);
        options.option("--log4j", "DIR", "A folder with log4j-api and log4j-core jars (/usr/share/java)",
                       [this](const std::string& folder) { log4j_ = folder; });
        options.text("--save-costs", "FILE", "Fit the costs to this machine, for --costs", output_);
        options.flag("--force", "Replace that file if it exists", force_);
        return {"verify", "Does a real JVM agree?", "service --java /usr/bin/java --duration 10s"};
    }

    Exit run(bool json) override {
        const ScenarioFile file = open_scenario(scenario_);
        const fs::path java = find_java(java_);
        const RealJvm jvm{java, javac_beside(java), log4j_in(log4j_.value_or("/usr/share/java")), available_cpus(),
                          available_memory()};
        if (log4j_ && jvm.log4j_jars.empty())
            throw BadInput(fmt::format("--log4j: {} has no log4j-api and log4j-core jars", *log4j_));
        if (!output_.empty()) require_writable(output_, force_);

        LocalWorkbench bench;
        Changes changes = changes_;
        changes.jdk = version_of(jvm, bench);
        if (changes_.jdk && changes_.jdk->feature != changes.jdk->feature) {
            throw BadInput(fmt::format("--jdk: {} is JDK {}", jvm.java, to_string(*changes.jdk)));
        }
        require_start(file, changes);
        VerifyOptions options{.runs = runs_.value_or(1), .progress = show_progress};
        options.longest = changes.duration.value_or(options.longest);
        Verification result = verify(file.scenario(changes), jvm, bench, options);
        show_progress("");
        if (const JdkVersion written = file.scenario(changes_).jvm.jdk; written.feature != changes.jdk->feature) {
            result.notes.push_back(fmt::format("it is predicted for this JDK {}, not the scenario's {}",
                                               changes.jdk->feature, to_string(written)));
        }
        if (!output_.empty()) write_file(output_, dump(Json(costs_for_machine(result.real))));
        json ? print(json_of_verification(result)) : print(text_of_verification(result));
        return result.holds() ? Exit::done : Exit::failed;
    }

private:
    std::string scenario_;
    Changes changes_;
    std::string java_;
    std::optional<int> runs_;
    std::optional<std::string> log4j_;
    std::string output_;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace jvmsim::cli
