#pragma once

#include <string>

#include "notebooks-export/report/report.hpp"
#include "study/verify/workbench.hpp"

namespace jvmsim {

/// Throws BadInput, with the remedy, if this program was built without the chart libraries.
void require_charts();

/// One file that needs no network.
std::string html_of(const Report& report);

/// A report's charts for readers who run no JavaScript.
struct Picture {
    std::string svg;
    std::string png;
};

/// Draws with Node.js, from the same chart descriptions as the page. Throws BadInput if that cannot be run.
Picture picture_of(const Report& report, Workbench& bench);

}  // namespace jvmsim
