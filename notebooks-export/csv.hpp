#pragma once

#include <string>

#include "notebooks-export/table.hpp"

namespace jvmsim {

/// One line of RFC 4180. A cell that a spreadsheet would take for a formula gets a leading apostrophe; numbers do not.
std::string csv_line(const Row& cells);

}  // namespace jvmsim
