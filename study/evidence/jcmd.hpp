#pragma once

#include <optional>
#include <string>

#include "models/scenario.hpp"

namespace jvmsim::evidence {

/// What jcmd's VM.metaspace, VM.classloader_stats, PerfCounter.print, VM.flags and VM.version say, and the version in
/// a thread dump's first line. Of two outputs, the later one counts.
struct Jcmd {
    std::optional<Bytes> metaspace_used;
    std::optional<Bytes> metaspace_committed;
    std::optional<Bytes> class_space_used;
    std::optional<Count> classes;
    /// Loaders that hold one generated accessor each.
    Count accessors = 0;
    std::optional<JdkVersion> jdk;
    std::string flags;

    /// Returns the command that prints such a line, or nothing.
    std::string_view read(std::string_view line);

private:
    bool read_counter(std::string_view line);
    bool read_metaspace(std::string_view line);
    bool read_loader(std::string_view line);

    bool in_loader_table_ = false;
    bool in_totals_ = false;
    Count loaded_ = 0;
    Count shared_ = 0;
    Count unloaded_ = 0;
};

}  // namespace jvmsim::evidence
