#include "notebooks-export/fitting.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/terminal.hpp"
#include "study/quantities.hpp"

namespace jvmsim {

std::string text_of_fit(const Fit& fit, const std::string& file) {
    std::string text = "Read\n";
    for (const std::string& line : fit.evidence) text += fmt::format("  {}\n", wrap(line, 4));
    text += fmt::format("\n{}\n", describe_jvm(fit.jvm, launch(fit.jvm)));
    if (!fit.jvm.flags.front().empty())
        text += fmt::format("  {}\n", wrap(fmt::format("{}", fmt::join(fit.jvm.flags.front(), " ")), 2));
    std::vector<Row> rows{{"", "observed", "scenario", ""}};
    for (const fit::Figure& figure : fit.figures) {
        rows.push_back({std::string(figure.label), format_metric(figure.observed, figure.unit),
                        format_metric(figure.simulated, figure.unit), figure.agrees() ? "" : "differs"});
    }
    if (!fit.figures.empty())
        text += "\nHow well it fits (these figures were fitted, not predicted)\n" + format_table(rows);
    for (const std::string& remark : fit.remarks) text += fmt::format("  {}\n", wrap(remark, 4));
    text += "\nThe evidence does not tell\n";
    for (const Unknown* const unknown : fit.unknown)
        text += fmt::format("  - {}\n", wrap(fmt::format("{}. What would: {}.", unknown->what, unknown->remedy), 4));
    return text + fmt::format("\nWrote {0}. Try a flag: jvmsim compare {0} -Xmn1g\n", file);
}

Json json_of_fit(const Fit& fit, const std::string& file) {
    const Launch jvm = launch(fit.jvm);
    Json answer{{"file", file},
                {"evidence", fit.evidence},
                {"jdk", to_string(fit.jvm.jdk)},
                {"collector", names_of(jvm.collector).name},
                {"flags", fit.jvm.flags.front()},
                {"figures", Json::object()},
                {"remarks", fit.remarks},
                {"unknown", Json::object()},
                {"runs", fit.runs}};
    for (const fit::Figure& figure : fit.figures) {
        answer["figures"][std::string(figure.name)] = {
            {"observed", figure.observed}, {"scenario", figure.simulated}, {"agrees", figure.agrees()}};
    }
    for (const Unknown* const unknown : fit.unknown)
        answer["unknown"][std::string(unknown->name)] = {{"what", unknown->what}, {"remedy", unknown->remedy}};
    return answer;
}

std::vector<std::string> warnings_about(const Fit& fit, const std::string& log) {
    std::vector<std::string> warnings{
        fmt::format("{0} is a GC log, and a scenario was fitted to it; `jvmsim fit {0} -o FILE` shows how well", log)};
    for (const fit::Figure& figure : fit.figures) {
        if (figure.agrees()) continue;
        warnings.push_back(fmt::format("the fit is poor in {}: {} against the log's {}", figure.label,
                                       format_metric(figure.simulated, figure.unit),
                                       format_metric(figure.observed, figure.unit)));
    }
    return warnings;
}

}  // namespace jvmsim
