#include "apps/cli/exports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "apps/cli/output.hpp"
#include "apps/native/process.hpp"
#include "notebooks-export/report/page.hpp"

namespace jvmsim::cli {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const std::string& path) { return boost::to_lower_copy(fs::path(path).extension().string()); }

bool holds_something(const std::string& path) { return fs::is_regular_file(path) && fs::file_size(path) > 0; }

/// With the file's name forgotten, `--html gc.log` would otherwise destroy the log.
void check_target(std::string_view option, const std::string& path, const std::vector<std::string>& extensions) {
    if (path.empty()) return;
    require_writable(path, true);
    if (fs::is_directory(path)) throw BadInput(fmt::format("{}: {} is a folder", option, path));
    if (holds_something(path) && std::ranges::count(extensions, extension_of(path)) == 0) {
        throw BadInput(fmt::format("{}: {} exists and is not named {}, so it is not replaced", option, path,
                                   fmt::join(extensions, " or ")));
    }
}

/// The words that ask the question, without those that say where the answer goes.
std::vector<std::string> question_in(const std::vector<std::string>& typed) {
    static constexpr std::array<std::string_view, 7> outputs{"--html",   "--notebook", "--picture", "--csv",
                                                             "--gc-log", "--output",   "-o"};
    std::vector<std::string> words;
    for (std::size_t index = 0; index < typed.size(); ++index) {
        const std::string name = typed[index].substr(0, typed[index].find('='));
        if (std::ranges::count(outputs, name) > 0) {
            if (name == typed[index]) ++index;
        } else if (name != "--json" && name != "--force") {
            words.push_back(typed[index]);
        }
    }
    return words;
}

}  // namespace

void Exports::declare(Options& options, bool with_csv) {
    options.typed = &typed_;
    options.text("--html", "FILE", "Also write a report with charts, as one file that works offline", html_);
    options.text("--notebook", "FILE", "Also write a Jupyter notebook", notebook_);
    options.text("--picture", "FILE", "Also write the charts as one .png or .svg picture", picture_);
    if (with_csv) options.text("--csv", "FILE", "Also write the time series, a row for each point", csv_);
}

void Exports::check() const {
    if (needs_charts()) require_charts();
    if (!picture_.empty() && extension_of(picture_) != ".png" && extension_of(picture_) != ".svg")
        throw BadInput(fmt::format("--picture: {} must end in .png or .svg", picture_));
    check_target("--html", html_, {".html", ".htm"});
    check_target("--notebook", notebook_, {".ipynb"});
    check_target("--picture", picture_, {".png", ".svg"});
    check_target("--csv", csv_, {".csv"});
    if (!holds_something(notebook_)) return;
    std::ostringstream text;
    text << std::ifstream(notebook_, std::ios::binary).rdbuf();
    if (!is_unedited_notebook(text.str())) {
        throw BadInput(fmt::format(
            "--notebook: {} has cells that jvmsim did not write; delete it, or choose another name", notebook_));
    }
}

std::vector<Observer*> Exports::record(std::size_t runs) {
    if (!wanted()) return {};
    return {&series_.emplace_back(runs)};
}

void Exports::write(Report report, Call call) const {
    call.words = question_in(typed_);
    report.command = "jvmsim " + pasteable(call.words);
    if (call.csv.empty() && (!csv_.empty() || !notebook_.empty())) call.csv = csv_of(report);
    if (!csv_.empty()) write_file(csv_, call.csv);
    if (!html_.empty()) write_file(html_, html_of(report));
    if (notebook_.empty() && picture_.empty()) return;
    LocalWorkbench bench;
    const Picture picture = picture_of(report, bench);
    if (!picture_.empty()) write_file(picture_, extension_of(picture_) == ".svg" ? picture.svg : picture.png);
    call.png = picture.png;
    if (!notebook_.empty()) write_file(notebook_, notebook_of(report, call));
}

}  // namespace jvmsim::cli
