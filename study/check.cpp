#include "study/check.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "models/meter.hpp"
#include "models/simulate.hpp"
#include "study/built_ins.hpp"
#include "study/run.hpp"
#include "study/sweep/setting.hpp"

namespace jvmsim {
namespace {

/// One variant on one platform, and the windows of it that claims read.
struct Job {
    Scenario scenario;
    std::map<Span, Metrics> windows{};
    bool failure_expected = false;

    void run() {
        const Span whole_run{0ns, never};
        std::vector<Meter> meters;
        std::vector<Observer*> observers;
        meters.reserve(windows.size());
        for (const auto& window : windows) {
            if (window.first != whole_run) observers.push_back(&meters.emplace_back(window.first));
        }
        const Metrics all = simulate(scenario, observers);
        auto meter = meters.begin();
        for (auto& [window, metrics] : windows) metrics = window == whole_run ? all : meter++->metrics();
    }
};

class FileCheck {
public:
    FileCheck(const ScenarioFile& file, const Changes& changes)
        : result_{file.name(), {}, {}}, claims_(read_expectations(file)) {
        for (const Claim& claim : claims_) {
            for (const Reading& reading : claim.readings()) {
                const auto [job, is_new] = jobs.try_emplace({claim.platform.name(), reading.variant});
                job->second.windows[reading.window];
                if (!is_new) continue;
                job->second.scenario = scenario_on(file, changes, reading.variant, claim.platform);
                warn_about(job->second.scenario.jvm, claim, reading.variant);
            }
        }
    }

    /// Once the jobs have run.
    CheckedFile judge() {
        for (const Claim& claim : claims_) {
            const auto* const expectation = std::get_if<Expectation>(&claim.test);
            if (expectation != nullptr && expectation->expects_failure() && evaluate(claim).holds)
                job_for(claim, claim.readings().front()).failure_expected = true;
        }
        for (const Claim& claim : claims_) {
            Expectation::Verdict verdict = evaluate(claim);
            std::set<std::string> variants;
            // A verdict on advice weighs the outcomes itself.
            for (const Reading& reading : claim.readings()) {
                variants.insert(reading.variant);
                const Job& job = job_for(claim, reading);
                const Outcome outcome = job.windows.at(reading.window).outcome;
                if (outcome == Outcome::completed || job.failure_expected ||
                    std::holds_alternative<AdviceVerdict>(claim.test)) {
                    continue;
                }
                const std::optional<std::string> refusal = launch(job.scenario.jvm).refusal;
                verdict = {false, fmt::format("{} ended with {}{}, and no claim expects that", reading.variant,
                                              name_of(outcome), refusal ? fmt::format(" ({})", *refusal) : "")};
            }
            result_.claims.push_back({claim.text(), claim.place, verdict.holds, verdict.detail, claim.platform.name(),
                                      claim.because, variants});
        }
        return std::move(result_);
    }

    /// By platform and variant.
    std::map<std::pair<std::string, std::string>, Job> jobs;

private:
    Job& job_for(const Claim& claim, const Reading& reading) {
        return jobs.at({claim.platform.name(), reading.variant});
    }

    Expectation::Verdict evaluate(const Claim& claim) {
        return claim.evaluate([&](const Reading& reading) -> const Metrics& {
            return job_for(claim, reading).windows.at(reading.window);
        });
    }

    void warn_about(const JvmSpec& spec, const Claim& claim, const std::string& variant) {
        Launch jvm = launch(spec);
        const bool is_own = claim.platform == Platform{};
        if (jvm.refusal && is_own)
            result_.warnings.push_back(fmt::format("{} would not start: {}", variant, *jvm.refusal));
        // That some platform ignores a flag is what such a claim is about. That the model does is always news.
        if (!is_own)
            std::erase_if(jvm.verdicts,
                          [](const FlagVerdict& flag) { return flag.kind != FlagVerdict::Kind::not_modelled; });
        for (const std::string& warning : warnings_about(spec, jvm)) {
            if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
        }
    }

    CheckedFile result_;
    std::vector<Claim> claims_;
};

}  // namespace

Scenario scenario_on(const ScenarioFile& file, Changes changes, const std::string& variant, const Platform& platform) {
    changes.variant = variant;
    const Node::Context context = file.context(changes);
    const bool has_own_jdk = variant != Changes::base && Node(context).at("variants").at(variant).find("jdk");
    if (platform.jdk) changes.jdk = has_own_jdk ? std::nullopt : platform.jdk;
    Scenario scenario = file.scenario(changes);
    if (platform.collector) choose_collector_at(scenario.jvm, 1, *platform.collector);
    return scenario;
}

std::vector<CheckedFile> check(const std::vector<ScenarioFile>& files, const Changes& changes,
                               const ForEach& for_each) {
    // Everything is read before anything runs, so that a typo in the last file costs no waiting.
    std::vector<FileCheck> checks;
    checks.reserve(files.size());
    std::vector<Job*> jobs;
    for (const ScenarioFile& file : files) {
        for (auto& job : checks.emplace_back(file, changes).jobs) jobs.push_back(&job.second);
    }
    for_each(jobs.size(), [&](std::size_t job) { jobs[job]->run(); });
    std::vector<CheckedFile> results;
    results.reserve(files.size());
    for (FileCheck& each : checks) results.push_back(each.judge());
    return results;
}

CheckedFile check(const ScenarioFile& file, const Changes& changes) {
    return check(std::vector{file}, changes).front();
}

std::vector<ScenarioFile> scenarios_at(const std::string& path) {
    namespace fs = std::filesystem;
    std::vector<ScenarioFile> files;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        std::set<std::string> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            const std::string name = entry.path().filename().string();
            const bool is_scenario =
                (name.ends_with(".json") || name.ends_with(".jsonc")) && !name.ends_with(".schema.json");
            if (is_scenario && entry.is_regular_file() && !name.starts_with('.')) found.insert(entry.path().string());
        }
        for (const std::string& name : found) files.push_back(ScenarioFile::open(name));
        return files;
    }
    for (const BuiltIn& built_in : built_ins()) {
        if (built_in.folder == path) files.emplace_back(std::string(built_in.name), std::string(built_in.text));
    }
    if (files.empty()) files.push_back(ScenarioFile::open(path));
    return files;
}

}  // namespace jvmsim
