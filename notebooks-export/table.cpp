#include "notebooks-export/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

namespace jvmsim {

std::string pasteable(const std::vector<std::string>& words) {
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        const bool is_plain = !word.empty() && word.find_first_of(" \t\n\"'`$\\;&|<>()*?[]{}#!~") == std::string::npos;
        quoted.push_back(is_plain ? word : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'");
    }
    return fmt::format("{}", fmt::join(quoted, " "));
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, ' ');
    return text;
}

std::string format_table(const std::vector<Row>& rows, std::size_t left_columns) {
    std::vector<std::size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += column < left_columns ? fmt::format("  {:<{}}", row[column], widths[column])
                                          : fmt::format("  {:>{}}", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string wrap(const std::string& text, std::size_t indent) {
    constexpr std::size_t width = 100;
    std::istringstream words(text);
    std::string lines;
    std::size_t column = indent;
    for (std::string word; words >> word;) {
        if (!lines.empty()) {
            const bool breaks = column + 1 + word.size() > width;
            lines += breaks ? "\n" + std::string(indent, ' ') : " ";
            column = breaks ? indent : column + 1;
        }
        lines += word;
        column += word.size();
    }
    return lines;
}

}  // namespace jvmsim
