#pragma once

#include "study/evidence/application_log.hpp"
#include "study/evidence/class_path.hpp"
#include "study/evidence/jcmd.hpp"
#include "study/evidence/jstat.hpp"
#include "study/evidence/thread_dumps.hpp"
#include "study/gclog/reader.hpp"

namespace jvmsim::evidence {

/// All that an engineer's files say about one JVM.
struct Evidence {
    struct File {
        std::string name;
        /// One file may hold several kinds, as a server's standard output does.
        std::set<std::string_view> kinds;
    };

    std::vector<File> files;
    /// Without files if there is none.
    GcLog log;
    ThreadDumps dumps;
    ApplicationLog application;
    ClassPath class_path;
    Jstat jstat;
    Jcmd jcmd;
};

/// Tells each file's kind by its content, and reads it once. The collections of a GC log go to `records`. Throws
/// BadInput for a file that is of no known kind.
Evidence read_evidence(std::vector<Input> inputs, gclog::RecordSink& records);

}  // namespace jvmsim::evidence
