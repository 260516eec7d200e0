#pragma once

#include <fstream>
#include <string>

#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim {

/// Replaces what stands between the lines `<!-- generated: NAME -->` and `<!-- end -->` of a page.
inline void write_section(const std::string& path, const std::string& name, const std::string& text) {
    std::string page = read_text(path);
    const std::string opening = "<!-- generated: " + name + " -->\n";
    const std::size_t begin = page.find(opening);
    const std::size_t end = page.find("<!-- end -->", begin);
    if (end == std::string::npos) throw BadInput(path + " has no generated section \"" + name + "\"");
    page.replace(begin + opening.size(), end - begin - opening.size(), text);
    if (!(std::ofstream(path) << page << std::flush)) throw BadInput("cannot write " + path);
}

}  // namespace jvmsim
