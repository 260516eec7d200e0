#pragma once

#include "study/fit/history.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim::fit {

/// The JVM that wrote a log, and what it ran on.
struct Machine {
    /// With one level of flags.
    JvmSpec spec;
    /// The user or the log's header gave the flags. Otherwise they are inferred from sizes.
    bool knows_flags = false;
    /// Of the header, those that are not modelled and do not concern logging.
    std::vector<std::string> left_out;
    /// Names from unknowns.hpp.
    std::vector<std::string> unknown;
};

/// What the user gives wins over the log's header, and that over what its sizes suggest. A flag is added only if the
/// JDK would choose otherwise without it. Throws BadInput if the JVM would refuse the user's flags.
Machine infer_machine(const History& history, const Changes& given);

/// A size as `java` and scenarios take it, in the largest unit that leaves it whole.
std::string exact_size(Bytes size);

}  // namespace jvmsim::fit
