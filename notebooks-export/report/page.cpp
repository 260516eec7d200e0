#include "notebooks-export/report/page.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "study/bad_input.hpp"
#include "study/built_ins.hpp"

namespace jvmsim {
namespace {

using namespace std::string_view_literals;

/// The scripts and the style sheet, as cmake/Charts.cmake bundles them. There are none if npm could not be reached.
std::string_view bundled(std::string_view name) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
    static const std::vector<BuiltIn> files{
#include "embedded/charts.inc"
    };
#pragma GCC diagnostic pop
    for (const BuiltIn& file : files) {
        if (file.name == name) return file.text;
    }
    throw BadInput(
        "this jvmsim was built without its chart libraries. Install Node.js and npm, run cmake with -DJVMSIM_CHARTS=ON "
        "where npm can reach a registry, and rebuild. --csv and --json work without them");
}

std::string data_of(const Report& report) {
    return json_of(report).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string escaped(const std::string& text) {
    return boost::replace_all_copy(boost::replace_all_copy(printable(text), "&", "&amp;"), "<", "&lt;");
}

}  // namespace

void require_charts() { bundled("page"); }

std::string html_of(const Report& report) {
    // Without a "<", nothing in the data can end its element.
    std::string data;
    for (const char letter : data_of(report)) data += letter == '<' ? "\\u003c"sv : std::string_view(&letter, 1);
    return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<main id="report"><header><p class="title">{0}</p><h1>{2}</h1><noscript>The charts need JavaScript.</noscript></header></main>
<script id="data" type="application/json">{3}</script>
<script>{4}</script>
</body>
</html>
)",
                       escaped(report.title), bundled("style"), escaped(report.finding.text), data, bundled("page"));
}

Picture picture_of(const Report& report, Workbench& bench) {
    bench.write("draw.cjs", bundled("draw"));
    bench.write("report.json", data_of(report));
    const Workbench::Finished drawn = bench.run({"/usr/bin/env", "node", "draw.cjs"}, 2min);
    if (!drawn.succeeded) {
        const std::string reason = drawn.output.substr(0, std::min<std::size_t>(drawn.output.find('\n'), 200));
        throw BadInput("notebooks and pictures are drawn with Node.js 18 or later, and running `node` failed: " +
                       reason);
    }
    return {bench.read("charts.svg"), bench.read("charts.png")};
}

}  // namespace jvmsim
