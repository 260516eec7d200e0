#pragma once

#include <string>
#include <vector>

#include "study/gclog/record.hpp"
#include "study/thinned.hpp"

namespace jvmsim::evidence {

/// Reads the table of `jstat -gc`, with or without -t.
class Jstat {
public:
    /// Sizes are bytes, and times seconds. What the table lacks is 0.
    struct Row {
        double time, survivor_0, survivor_1, used_0, used_1, eden_capacity, eden, old_capacity, old;
        double metaspace_committed, metaspace, class_space;
        double scavenges, scavenge_time, fulls, full_time;
    };

    /// Returns whether the line is part of the table.
    bool read(std::string_view line);

    [[nodiscard]] Count rows() const { return static_cast<Count>(rows_.seen()); }
    [[nodiscard]] bool has_times() const { return !columns_.empty() && columns_.front() == "Timestamp"; }
    [[nodiscard]] const Row& last() const { return last_; }

    /// Tells the collections that must have happened between the rows, evenly spread, as a GC log would. `jvm` is what
    /// is known of the JVM.
    void tell(gclog::RecordSink& sink, gclog::JvmFacts jvm) const;

private:
    std::vector<std::string> columns_;
    Thinned<Row, 2048> rows_;
    Row last_{};
};

}  // namespace jvmsim::evidence
