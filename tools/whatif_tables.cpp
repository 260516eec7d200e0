// Rewrites the generated tables of docs/advice.md and docs/tune.md. Run it from the project's root.
// With `advice`, it leaves out the dense grids, which take a few minutes.

#include <fmt/format.h>

#include <iostream>

#include "apps/native/parallel.hpp"
#include "apps/native/this_machine.hpp"
#include "models/flags/jdk_profile.hpp"
#include "models/simulate.hpp"
#include "notebooks-export/checks.hpp"
#include "study/quantities.hpp"
#include "tools/generated_section.hpp"
#include "tools/recorded_advice.hpp"
#include "tools/tune_against_grid.hpp"

namespace jvmsim {
namespace {

Metrics predict(const ScenarioFile& file, const Platform& platform, const std::string& variant) {
    return simulate(scenario_on(file, {}, variant, platform));
}

/// For each piece: the figures on its scenario's own JDK, and the count of its claims that the real runs bear out.
std::string confirmations(const std::vector<ScenarioFile>& files, const RecordedAdvice& real) {
    std::string table =
        "| Advice | JDK | Figure | Predicted | Measured | Claims borne out |\n|---|--:|---|---|---|--:|\n";
    std::string misses;
    for (const ScenarioFile& file : files) {
        const std::vector<Claim> claims = read_expectations(file);
        const CheckedFile predicted = check(file, {});
        const JdkVersion jdk = file.scenario().jvm.jdk;
        std::string figures = " | ";
        int judged = 0;
        int held = 0;
        for (std::size_t index = 0; index < claims.size(); ++index) {
            const std::optional<Expectation::Verdict> measured = real.judge(file, claims[index]);
            if (!measured) continue;
            ++judged;
            held += measured->holds ? 1 : 0;
            if (!measured->holds) {
                misses += fmt::format("- Not borne out: {}, {}; measured {}.\n", file.name(),
                                      predicted.claims[index].name(), measured->detail);
            }
            if (!claims[index].is_price && claims[index].platform.jdk == jdk)
                figures = fmt::format("{} | {}", predicted.claims[index].detail, measured->detail);
        }
        table += fmt::format("| {} | {} | `{}` | {} | {} of {} |\n", file.name(), to_string(jdk),
                             file.json().at("advice").at("lowers").get<std::string>(), figures, held, judged);
    }
    return table + (misses.empty() ? "" : "\n" + misses);
}

std::string break_even(const RecordedAdvice& real) {
    const ScenarioFile file = ScenarioFile::open("native-reflection");
    const auto setting = [&](const char* variant, const char* name) {
        return file.json().at("variants").at(variant).at("set").at(name).get<double>();
    };
    std::string table = fmt::format(
        "| JDK | | No errors | {:g}% of requests | {:g}% of requests | Even at one exception in |\n"
        "|--:|---|---|---|---|--:|\n",
        100 * setting("few", "errors"), 100 * setting("many", "errors"));
    const auto add_row = [&](int jdk, const char* kind, const auto& run_of) {
        table += fmt::format("| {} | {} |", jdk, kind);
        std::vector<double> losses;
        for (const std::string variant : {"mapper", "few", "many"}) {
            const double from = run_of(variant)["elapsed_s"].value_or(0);
            const double to = run_of(variant + "_advised")["elapsed_s"].value_or(0);
            table += fmt::format(" {} -> {} |", format_time(from_seconds(from)), format_time(from_seconds(to)));
            losses.push_back(to - from);
        }
        const double errors =
            std::lerp(setting("few", "errors"), setting("many", "errors"), losses[1] / (losses[1] - losses[2]));
        table += fmt::format(" {} calls |\n", format_count(100 * std::lround(setting("few", "calls") / errors / 100)));
    };
    for (const int jdk : {8, 11, 17}) {
        const Platform platform{JdkVersion{jdk}};
        add_row(jdk, "predicted", [&](const std::string& variant) { return predict(file, platform, variant); });
        if (real.find(file, platform, "mapper") != nullptr)
            add_row(jdk, "measured", [&](const std::string& variant) { return *real.find(file, platform, variant); });
    }
    return table;
}

std::string tuned_answers() {
    std::string table =
        "| Scenario | JDK | Goal | Answer | Figure | Predicted | Measured |\n|---|--:|---|---|---|---|---|\n";
    for (const Json& row : read_lines("measurements/tuned.jsonl")) {
        const ScenarioFile file = ScenarioFile::open(row.at("scenario"));
        const JdkVersion jdk = parse_jdk(row.at("jdk").get<std::string>());
        const std::vector<std::string> changes = row.at("changes");
        const std::string figure = row.at("figure");
        const std::size_t metric = row_named(metric_table, figure).value();
        const auto change = [&](const Metrics& from, const Metrics& to) {
            const auto show = [&](const Metrics& run) {
                return survived(run) ? format_metric(run.values[metric], metric_table[metric].unit)
                                     : std::string(name_of(run.outcome));
            };
            return fmt::format("{} -> {}", show(from), show(to));
        };
        table += fmt::format(
            "| {} | {} | {} | `{}` | `{}` | {} | {} |\n", file.name(), to_string(jdk),
            row.at("goal").get<std::string>(), fmt::join(changes, " "), figure,
            change(simulate(file.scenario({.jdk = jdk})), simulate(file.scenario({.jdk = jdk, .flags = changes}))),
            change(median_of(row.at("before")), median_of(row.at("after"))));
    }
    return table;
}

std::string grids() {
    std::vector<GridQuestion> questions{
        {"service",
         "least memory with p99 under 50 ms",
         {"Xms+Xmx=512m..2g:+64m", "NewRatio=1..6", "MaxTenuringThreshold=1,6,15", "collector=serial,parallel,cms,g1"},
         {.duration = 10min}},
        {"high-water-mark",
         "least memory with full_gcs <= 4",
         {"MetaspaceSize=32m..512m:+16m", "Xms+Xmx=64m..512m:+32m", "MinMetaspaceFreeRatio=10,25,40,55"}},
        {"soft-reference-policy",
         "least pause_total_s with memory < 3g",
         {"Xms+Xmx=1536m..4g:+256m", "Xmn=128m..1536m:+128m", "SoftRefLRUPolicyMSPerMB=0,10,100,1000,6000",
          "MaxTenuringThreshold=1,6"},
         {.duration = 1h}},
        {"low-pause-goal",
         "least pause_total_s with pause_max_s < 30ms",
         {"Xms+Xmx=256m..1g:+64m", "MaxGCPauseMillis=5..200:12:log", "MaxTenuringThreshold=0,1,4,15",
          "InitiatingHeapOccupancyPercent=25,45,65"}},
        {"tenuring-threshold-zero",
         "least memory with gc_overhead < 50%",
         {"Xms+Xmx=32m..256m:+16m", "Xmn=8m..200m:+16m", "SurvivorRatio=2,4,8,16", "collector=serial,parallel,cms"}},
    };
    std::ranges::copy(small_grid_questions(), std::back_inserter(questions));
    const ForEach threads = on_threads(available_cpus());
    std::string table =
        "| Scenario | Goal | Axes | Points | Best point | `tune --margin 0%` | Runs | `tune` | Runs |\n"
        "|---|---|---|--:|--:|--:|--:|--:|--:|\n";
    for (const GridQuestion& question : questions) {
        const std::array results{question.tuned(0, threads), question.tuned(TuneOptions{}.margin, threads)};
        const auto [best, points] = question.best_of_grid(results[0].goal, threads);
        if (std::isinf(best)) throw BadInput("no point meets the limits of " + question.scenario);
        std::vector<std::string> axes;
        axes.reserve(question.vary.size());
        for (const std::string& axis : question.vary) axes.push_back(axis.substr(0, axis.find('=')));
        table += fmt::format("| {} | {} | {} | {} | {} |", question.scenario, question.goal, fmt::join(axes, ", "),
                             format_count(points), format_metric(best, results[0].goal.measure.value().unit.value()));
        for (const TuneResult& result : results) {
            const double excess = result.after.trial.value.value_or(0) / best - 1;
            table += fmt::format(" {} | {} |", result.met() ? fmt::format("{:+.1f}%", 100 * excess) : "not met",
                                 result.runs);
        }
        table += "\n";
    }
    return table;
}

}  // namespace
}  // namespace jvmsim

int main(int count, char** values) {
    using namespace jvmsim;
    try {
        const std::vector<ScenarioFile> files = scenarios_at("advice");
        const RecordedAdvice real("measurements/advice.jsonl");
        write_section("docs/advice.md", "verdicts", table_of_advice(files));
        write_section("docs/advice.md", "reasons", reasons_for_advice(files));
        write_section("docs/advice.md", "break-even", break_even(real));
        write_section("docs/advice.md", "confirmations", confirmations(files, real));
        write_section("docs/tune.md", "confirmations", tuned_answers());
        if (count < 2 || values[1] != std::string_view("advice")) write_section("docs/tune.md", "grids", grids());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
