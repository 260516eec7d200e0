#pragma once

#include <optional>
#include <string>

#include "sim/units.hpp"

namespace jvmsim::evidence {

/// What a WAR, a jar of jars or the files of a lib folder show.
struct ClassPath {
    Count jars = 0;
    /// The jars are inside an archive, so a loader of its own searches them.
    bool nested = false;
    /// Such as "2.17.1".
    std::optional<std::string> log4j;
    /// A value of the step "log_exception", from log4j2's configuration.
    std::optional<std::string> pattern;

    /// Throws BadInput if the file is damaged.
    void read_archive(const std::string& path);
    /// Returns whether the text is a configuration of log4j2's, in any of its formats.
    bool read_configuration(std::string_view text);
};

}  // namespace jvmsim::evidence
