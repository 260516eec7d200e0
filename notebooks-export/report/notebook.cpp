#include "notebooks-export/report/notebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

constexpr std::string_view set_up = R"(import io, os, subprocess, tempfile
from pathlib import Path

import pandas as pd
from IPython.display import Image, display

PROGRAM = os.environ.get("JVMSIM", "jvmsim")
folder = tempfile.TemporaryDirectory()


def jvmsim(*words):
    """Runs jvmsim, shows its answer and its charts, and returns its data as a data frame."""
    with tempfile.TemporaryDirectory() as scratch:
        picture, table = Path(scratch, "charts.png"), Path(scratch, "data.csv")
        command = [PROGRAM, *words, "--picture", picture, "--csv", table]
        done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        print(done.stderr + done.stdout, end="")
        display(Image(picture.read_bytes()))
        rows = table.read_text(encoding="utf-8")
    display({"text/plain": "".join(list(io.StringIO(rows))[:6]) + "...", "text/csv": rows}, raw=True)
    return pd.read_csv(io.StringIO(rows)))";

/// Text that Markdown, HTML and MathJax all leave as it is.
std::string plain(const std::string& text) {
    std::string safe;
    for (const char letter : printable(text)) {
        if (letter == '$' || letter == '\\') {
            // MathJax looks for these in the rendered page, but not across elements.
            safe += fmt::format("<span>&#{};</span>", int{letter});
        } else if (std::string_view("&<>*_[]`|#!~").find(letter) != std::string_view::npos) {
            safe += fmt::format("&#{};", int{letter});
        } else {
            safe += letter == '\n' ? ' ' : letter;
        }
    }
    return safe;
}

/// JSON's string literals are Python's too.
std::string literal(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string base64(const std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Encoder = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
    return std::string(Encoder(bytes.begin()), Encoder(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

std::string markdown_of(const Report::Table& table) {
    std::size_t columns = 0;
    for (const Row& row : table.rows) columns = std::max(columns, row.size());
    std::string text = fmt::format("## {}\n\n", plain(table.title));
    for (const Row& row : table.rows) {
        for (std::size_t column = 0; column < columns; ++column)
            text += fmt::format("| {} ", column < row.size() ? plain(row[column]) : "");
        text += "|\n";
        if (&row != table.rows.data()) continue;
        for (std::size_t column = 0; column < columns; ++column) text += column == 0 ? "|---" : "|--:";
        text += "|\n";
    }
    return text + "\n" + plain(table.note);
}

std::string opening_of(const Report& report) {
    std::string text = fmt::format("# {}\n\n**{}**", plain(report.title), plain(report.finding.text));
    for (const std::string& note : report.notes) text += "\n\n" + plain(note);
    if (!report.flags.empty()) text += fmt::format("\n\nFlags: <code>{}</code>", plain(report.flags));
    if (!report.answer.empty()) text += fmt::format("\n\nAll flags, to paste: <code>{}</code>", plain(report.answer));
    for (const std::string& warning : report.warnings) text += "\n\nWarning: " + plain(warning);
    return text;
}

std::string story_of(const Report& report) {
    std::string text = "## What happened";
    for (const Report::Timeline& timeline : report.timelines) {
        if (report.timelines.size() > 1) text += fmt::format("\n\n### {}", plain(timeline.name));
        text += fmt::format("\n\n{}. Outcome: {}.\n", plain(timeline.machine), plain(timeline.outcome));
        for (const Story::Line& line : timeline.story)
            text += fmt::format("\n- **{}** {}", format_time(line.time), plain(line.text));
    }
    return text;
}

std::string scenario_cell(const Json& scenario) {
    // A quote can stand only inside a JSON string, where this escape means the same.
    return fmt::format(
        "SCENARIO = Path(folder.name, \"scenario.json\")\n"
        "_ = SCENARIO.write_text(r'''\n{}''', encoding=\"utf-8\")",
        boost::replace_all_copy(dump(scenario), "''", "\\u0027\\u0027"));
}

std::string arguments_of(const Call& call, const std::vector<std::string>& words) {
    std::vector<std::string> arguments;
    for (const std::string& word : words) {
        const bool names_it = call.scenario != nullptr && word == call.scenario_word && !arguments.empty() &&
                              !arguments.back().starts_with("\"--variant");
        arguments.push_back(names_it ? "SCENARIO" : literal(word));
    }
    return fmt::format("{}", fmt::join(arguments, ", "));
}

/// A flag that bears on the finding, and that every JDK accepts.
std::string flag_to_try(Finding::Topic topic) {
    if (topic == Finding::Topic::threads) return "-Dsun.reflect.inflationThreshold=2147483647";
    return topic == Finding::Topic::metaspace ? "-XX:MetaspaceSize=256m" : "-XX:+UseSerialGC";
}

Json outputs_of(const Report& report, const Call& call) {
    std::string text;
    for (const std::string& warning : report.warnings) text += fmt::format("warning: {}\n", warning);
    std::size_t head = 0;
    for (int line = 0; line < 6 && head < call.csv.size(); ++line) head = call.csv.find('\n', head) + 1;
    const auto shown = [](Json data) {
        return Json{{"output_type", "display_data"}, {"metadata", Json::object()}, {"data", std::move(data)}};
    };
    return {{{"output_type", "stream"}, {"name", "stdout"}, {"text", printable(text + call.text)}},
            shown({{"image/png", base64(call.png)}, {"text/plain", "<IPython.core.display.Image object>"}}),
            shown({{"text/plain", call.csv.substr(0, head) + "..."}, {"text/csv", call.csv}})};
}

/// Of the cells' sources, however Jupyter has split them into lines since.
std::uint32_t checksum_of(const Json& cells) {
    boost::crc_32_type sum;
    for (const Json& cell : cells) {
        for (const Json& part : cell.at("source")) {
            const auto& text = part.get_ref<const std::string&>();
            sum.process_bytes(text.data(), text.size());
        }
    }
    return sum.checksum();
}

}  // namespace

std::string notebook_of(const Report& report, const Call& call) {
    Json cells = Json::array();
    int executed = 0;
    const auto add = [&](const char* type, std::string_view source) -> Json& {
        return cells.emplace_back(Json{{"cell_type", type},
                                       {"id", fmt::format("cell-{}", cells.size() + 1)},
                                       {"metadata", Json::object()},
                                       {"source", source}});
    };
    const auto add_code = [&](std::string_view source, Json outputs = Json::array(), bool has_run = true) {
        add("code", source)
            .update({{"execution_count", has_run ? Json(++executed) : Json()}, {"outputs", std::move(outputs)}});
    };
    add("markdown", opening_of(report));
    for (const Report::Table& table : report.tables) add("markdown", markdown_of(table));
    if (!report.timelines.empty()) add("markdown", story_of(report));
    add("markdown", "## Charts and data\n\nThe cells need pandas, and `jvmsim` on PATH or in the variable `JVMSIM`.");
    add_code(set_up);
    if (call.scenario != nullptr) add_code(scenario_cell(*call.scenario));
    add_code(fmt::format("data = jvmsim({})", arguments_of(call, call.words)), outputs_of(report, call));
    if (!call.scenario_word.empty()) {
        add("markdown", "## Try other flags\n\nThe next cell compares before and after. Put any JVM flags in it.");
        add_code(fmt::format("trial = jvmsim({})",
                             arguments_of(call, {"compare", call.scenario_word, flag_to_try(report.finding.topic)})),
                 Json::array(), false);
    }
    const Json metadata{{"kernelspec", {{"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}}},
                        {"language_info", {{"name", "python"}}},
                        {"jvmsim", {{"sources_crc32", checksum_of(cells)}}}};
    return dump({{"cells", std::move(cells)}, {"metadata", metadata}, {"nbformat", 4}, {"nbformat_minor", 5}});
}

bool is_unedited_notebook(const std::string& text) {
    try {
        const Json notebook = Json::parse(text);
        return notebook.at("metadata").at("jvmsim").at("sources_crc32") == checksum_of(notebook.at("cells"));
    } catch (const Json::exception&) {
        return false;
    }
}

}  // namespace jvmsim
