#pragma once

#include "models/events.hpp"
#include "study/evidence/java_text.hpp"
#include "study/thinned.hpp"

namespace jvmsim::evidence {

/// Reads the stack traces in an application's log, whatever its layout.
class ApplicationLog {
public:
    /// Returns whether the line is a frame.
    bool read(std::string_view line);
    void end_file();

    /// Exceptions a second: over the span if the log covers it, and else over the middle half of them.
    [[nodiscard]] std::optional<double> rate(std::optional<Span> during) const;

    Traces traces;
    /// How many of them name each frame's jar, as %xEx does.
    double extended = 0;

private:
    void end_trace();

    Trace trace_;
    bool trace_is_extended_ = false;
    /// The frames now are those of a cause.
    bool in_cause_ = false;
    std::optional<Duration> time_;
    Duration midnights_{};
    /// The times of evenly spaced exceptions, in seconds.
    Thinned<double, 4096> times_;
};

}  // namespace jvmsim::evidence
