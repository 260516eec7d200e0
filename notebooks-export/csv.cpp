#include "notebooks-export/csv.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>

namespace jvmsim {
namespace {

bool looks_like_formula(const std::string& cell) {
    const std::size_t first = cell.find_first_not_of(" \n");
    if (first == std::string::npos || std::string_view("=+-@").find(cell[first]) == std::string_view::npos)
        return false;
    char* end = nullptr;
    (void)std::strtod(cell.c_str(), &end);
    return *end != '\0';
}

}  // namespace

std::string csv_line(const Row& cells) {
    std::string line;
    for (const std::string& raw : cells) {
        std::string cell = printable(raw);
        if (looks_like_formula(cell)) cell.insert(0, "'");
        if (&raw != cells.data()) line += ',';
        line += cell.find_first_of(",\"\n") == std::string::npos
                    ? cell
                    : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    }
    return line + '\n';
}

}  // namespace jvmsim
