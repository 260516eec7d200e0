#pragma once

#include <string>
#include <vector>

namespace jvmsim {

using Row = std::vector<std::string>;

/// Aligned columns for a terminal. The first `left_columns` are set left, and the others right.
std::string format_table(const std::vector<Row>& rows, std::size_t left_columns = 1);

/// Breaks text into lines of about 100 columns; the later ones are indented.
std::string wrap(const std::string& text, std::size_t indent);

/// Users' text without the control characters that a terminal would obey.
std::string printable(std::string text);

/// Words for a shell, which would otherwise split or expand what they hold.
std::string pasteable(const std::vector<std::string>& words);

}  // namespace jvmsim
