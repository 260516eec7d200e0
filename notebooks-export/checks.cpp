#include "notebooks-export/checks.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/flags/jdk_profile.hpp"
#include "notebooks-export/table.hpp"
#include "study/sweep/setting.hpp"

namespace jvmsim {
namespace {

std::string markdown(const std::string& text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\|*<[").find(c) != std::string_view::npos) escaped += '\\';
        escaped += c == '\n' ? ' ' : c;
    }
    return escaped;
}

std::string_view name_of(const AdviceVerdict& verdict) {
    return effect_names[static_cast<std::size_t>(verdict.effect())];
}

std::string verdicts_on(const std::vector<Claim>& claims, int release) {
    std::vector<std::string> words;
    for (const Claim& claim : claims) {
        const auto* const verdict = std::get_if<AdviceVerdict>(&claim.test);
        if (verdict == nullptr || claim.platform.jdk != JdkVersion{release}) continue;
        const std::string word =
            fmt::format("{0}{1}{0}", verdict->effect() == Effect::harms ? "**" : "", name_of(*verdict));
        words.push_back(
            claim.platform.collector ? fmt::format("{} ({})", word, names_of(*claim.platform.collector).name) : word);
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

/// One line for each reason, with the JDKs that share it.
std::string reasons_of(const std::vector<Claim>& claims) {
    std::string text;
    for (auto first = claims.begin(); first != claims.end();) {
        const auto last =
            std::find_if(first, claims.end(), [&](const Claim& next) { return next.because != first->because; });
        std::vector<std::string> jdks;
        for (auto claim = first; claim != last; ++claim) {
            if (claim->platform.jdk && std::ranges::count(jdks, to_string(*claim->platform.jdk)) == 0)
                jdks.push_back(to_string(*claim->platform.jdk));
        }
        if (const auto* const verdict = std::get_if<AdviceVerdict>(&first->test)) {
            text +=
                fmt::format("- JDK {}, {}: {}\n", fmt::join(jdks, ", "), name_of(*verdict), markdown(first->because));
        } else if (first->is_price) {
            text += fmt::format("- Price: {}\n", markdown(first->because));
        }
        first = last;
    }
    return text;
}

}  // namespace

std::string text_of_checks(const std::vector<CheckedFile>& files, bool failures_only) {
    std::string text;
    Count passed = 0;
    Count failed = 0;
    for (const CheckedFile& file : files) {
        std::string lines;
        for (auto claim = file.claims.begin(); claim != file.claims.end(); ++claim) {
            ++(claim->holds ? passed : failed);
            if (claim->holds && failures_only) continue;
            lines += fmt::format("  {}  {}   [{}]\n", claim->holds ? "ok  " : "FAIL", claim->name(), claim->detail);
            if (!claim->holds) lines += fmt::format("        {}\n", claim->place);
            const bool ends_group = claim + 1 == file.claims.end() || claim[1].because != claim->because;
            if (!claim->because.empty() && (ends_group || !claim->holds))
                lines += fmt::format("        {}\n", wrap("Reason: " + claim->because, 8));
        }
        if (!lines.empty()) text += file.name + "\n" + lines;
    }
    return text + fmt::format("{} passed, {} failed\n", passed, failed);
}

Json json_of_checks(const std::vector<CheckedFile>& files) {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json claims = Json::array();
    Count failed = 0;
    for (const CheckedFile& file : files) {
        for (const CheckedClaim& claim : file.claims) {
            claims.push_back({{"scenario", file.name},
                              {"claim", claim.claim},
                              {"on", or_null(claim.platform)},
                              {"variants", claim.variants},
                              {"holds", claim.holds},
                              {"detail", claim.detail},
                              {"because", or_null(claim.because)},
                              {"place", claim.place}});
            failed += claim.holds ? 0 : 1;
        }
    }
    return {{"passed", std::ssize(claims) - failed}, {"failed", failed}, {"expectations", claims}};
}

std::string table_of_advice(const std::vector<ScenarioFile>& files) {
    const std::vector<int> releases = modelled_releases();
    std::string table = fmt::format("| Advice | JDK {} |\n|---|", fmt::join(releases, " | "));
    for (std::size_t column = 0; column < releases.size(); ++column) table += "---|";
    for (const ScenarioFile& file : files) {
        const std::vector<Claim> claims = read_expectations(file);
        table += fmt::format("\n| [{}](#{}) |", markdown(file.title()), file.name());
        for (const int release : releases) table += fmt::format(" {} |", verdicts_on(claims, release));
    }
    return table + "\n";
}

std::string reasons_for_advice(const std::vector<ScenarioFile>& files) {
    std::string text;
    for (const ScenarioFile& file : files) {
        text += fmt::format("### {}\n\n\"{}.\" {}\n\n{}\n", file.name(), markdown(file.title()),
                            markdown(file.description()), reasons_of(read_expectations(file)));
    }
    return text;
}

}  // namespace jvmsim
