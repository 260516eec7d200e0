#pragma once

#include "study/diagnosis.hpp"
#include "study/gclog/reader.hpp"
#include "study/story.hpp"

namespace jvmsim {

/// A real log, read and told as a run is.
struct Inspection {
    GcLog log;
    std::vector<Story::Line> story;
    std::vector<Diagnosis::Finding> findings;
    /// -Xmx, where the log gives it away.
    std::optional<Bytes> heap_limit;
    std::optional<Bytes> metaspace_limit;
};

/// Throws BadInput if a file is no GC log.
Inspection inspect(std::vector<Input> inputs, std::vector<Observer*> observers = {});

/// What the log does not tell, each with the flag that would, and what was odd about it.
std::vector<std::string> remarks_about(const GcLog& log);

}  // namespace jvmsim
