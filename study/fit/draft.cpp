#include "study/fit/draft.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "models/flags/jdk_profile.hpp"

namespace jvmsim::fit {
namespace {

constexpr std::size_t width = 116;

std::string in_quotes(std::string text) {
    // That would name a parameter.
    for (std::size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at)) text.insert(at + 1, " ");
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Joins words or members, with as many on a line as fit.
std::string fill(const std::vector<std::string>& parts, std::string_view comma, const std::string& margin) {
    std::string text;
    std::size_t column = margin.size();
    for (const std::string& part : parts) {
        if (!text.empty()) {
            const bool fits = column + part.size() + 2 <= width;
            text += fmt::format("{}{}", comma, fits ? " " : "\n" + margin);
            column = fits ? column + comma.size() + 1 : margin.size();
        }
        text += part;
        column += part.size();
    }
    return text;
}

std::string comment(const std::string& text, const std::string& indent) {
    std::vector<std::string> words{""};
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) <= ' ') {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    return fmt::format("{0}// {1}\n", indent, fill(words, "", indent + "// "));
}

std::string text_of(const Draft::Activity& activity) {
    const std::string steps = activity.steps.size() == 1
                                  ? activity.steps.front()
                                  : fmt::format("\n        {}\n      ", fmt::join(activity.steps, ",\n        "));
    return fmt::format("{}    \"{}\": {{\n      {},\n      \"steps\": [{}]\n    }}", comment(activity.comment, "    "),
                       activity.name, fill(activity.settings, ",", "      "), steps);
}

std::string digits(double value, int count) {
    if (value <= 0) return "0";
    const int decimals = std::clamp(count - 1 - static_cast<int>(std::floor(std::log10(value))), 0, 12);
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

}  // namespace

std::string number_text(double value) { return digits(value, 3); }

std::string size_text(double bytes) {
    for (const auto& [unit, letter] : {std::pair{gib, 'g'}, {mib, 'm'}, {kib, 'k'}}) {
        if (bytes >= real(unit)) return fmt::format("\"{}{}\"", digits(bytes / real(unit), 3), letter);
    }
    return fmt::format("{:.0f}", bytes);
}

std::string time_text(double time) {
    if (time > 0 && time < 1e-3) return fmt::format("\"{}us\"", digits(time * 1e6, 3));
    return time > 0 && time < 0.1 ? fmt::format("\"{}ms\"", digits(time * 1000, 3))
                                  : fmt::format("\"{}s\"", digits(time, 4));
}

std::string rate_text(double per_second) {
    return per_second > 0 && per_second < 0.1 ? fmt::format("\"{}/h\"", digits(per_second * 3600, 3))
                                              : fmt::format("\"{}/s\"", digits(per_second, 3));
}

std::string rate_setting(const Curve& total, double unit) {
    // Times are rounded, and two that then read the same are one.
    std::vector<Point> points{{0, 0}};
    for (const Point& point : total.points()) {
        if (point.x > points.back().x * 1.002 + 1e-3) points.push_back(point);
    }
    if (points.size() == 1) points.push_back({1e-3, 0});
    points.back().y = total.total();
    std::vector<std::string> changes;
    for (std::size_t at = 1; at < points.size(); ++at) {
        const std::string rate =
            rate_text((points[at].y - points[at - 1].y) / (points[at].x - points[at - 1].x) / unit);
        if (points.size() == 2) return "\"rate\": " + rate;
        changes.push_back(fmt::format(R"({{ "at": {}, "rate": {} }})", time_text(points[at - 1].x), rate));
    }
    return fmt::format("\"rate\": [\n        {}\n      ]", fill(changes, ",", "        "));
}

std::string Draft::text() const {
    std::string text;
    for (const std::string& note : notes) text += comment(note, "");
    text +=
        fmt::format("{{\n  \"format\": 1,\n  \"title\": {},\n  \"source\": {},\n", in_quotes(title), in_quotes(source));
    std::vector<std::string> flags;
    for (const std::string& flag : jvm.flags.front())
        flags.push_back(flag.find_first_of(" \t") == std::string::npos ? flag : '"' + flag + '"');
    const std::string jdk = to_string(jvm.jdk);
    text += fmt::format("  \"jvm\": {{\n    \"jdk\": {}, \"cpus\": {}, \"memory\": \"{}\",\n    \"flags\": {}\n  }},\n",
                        jvm.jdk.update ? in_quotes(jdk) : jdk, jvm.cpus, exact_size(jvm.memory),
                        in_quotes(fmt::format("{}", fmt::join(flags, " "))));
    text += fmt::format("  \"duration\": {},\n", time_text(duration));
    if (continue_on_oom) text += "  \"on_oom\": \"continue\",\n";
    if (!costs.empty()) text += comment("This machine and this application, against the default cost profile.", "  ");
    for (const auto& [key, members] : {std::pair{"costs", &costs},
                                       {"baseline", &baseline},
                                       {"loaders", &loaders},
                                       {"classes", &classes},
                                       {"methods", &methods}}) {
        if (!members->empty()) text += fmt::format("  \"{}\": {{ {} }},\n", key, fill(*members, ",", "             "));
    }
    std::vector<std::string> parts;
    std::ranges::transform(activities, std::back_inserter(parts), text_of);
    text += fmt::format("  \"activities\": {{\n{}\n  }},\n", fmt::join(parts, ",\n"));
    const auto list = [](const std::vector<std::string>& texts) {
        std::vector<std::string> items;
        std::ranges::transform(texts, std::back_inserter(items), in_quotes);
        return fill(items, ",", "              ");
    };
    if (!expect.empty())
        text += fmt::format("  // The log's own figures, for `jvmsim check`.\n  \"expect\": [{}],\n", list(expect));
    text += comment(
        "What the evidence did not tell. A prediction that leans on one of these says so. Take a name out "
        "once you have put the fact in.",
        "  ");
    return text + fmt::format("  \"unknown\": [{}]\n}}\n", list(unknown));
}

}  // namespace jvmsim::fit
