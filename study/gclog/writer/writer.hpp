#pragma once

#include <iosfwd>
#include <memory>
#include <string_view>

#include "models/events.hpp"
#include "models/scenario.hpp"

namespace jvmsim::gclog {

/// An observer that writes a run's GC log as its JDK would under -XX:+PrintGCDetails -XX:+PrintGCTimeStamps
/// -XX:+PrintGCCause, or -Xlog:gc*::uptime,level,tags. Lines about what is not simulated are left out.
///
/// The JVM must be one that starts. The log is complete once the observer has heard the run end.
std::unique_ptr<Observer> log_writer(const Scenario& scenario, std::ostream& out);

/// Whether a log that begins like this, in its first 1,000 bytes, is one of those.
inline bool is_simulated(std::string_view start) {
    return start.find("+0-jvmsim (release)") != std::string_view::npos ||
           start.find("by \"jvmsim\"") != std::string_view::npos;
}

}  // namespace jvmsim::gclog
