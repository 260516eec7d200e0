#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/metrics.hpp"
#include "study/gclog/input.hpp"
#include "study/gclog/record.hpp"

namespace jvmsim {

/// A GC log, read.
struct GcLog {
    struct StrangeLine {
        std::string file;
        Count number;
        std::string text;
    };

    /// The files that held GC output, in order of time.
    std::vector<std::string> files;
    /// Of the start with the most collections.
    gclog::JvmFacts jvm;
    Count starts = 0;
    /// Over all starts. Its `outcome` means something only if the one below has a value.
    Metrics metrics;
    std::optional<Outcome> outcome;
    /// Each stop of the world once. No value if the log does not record them.
    std::optional<Count> pauses;
    Count cut_off_pauses = 0;
    Count lines = 0;
    Count strange_lines = 0;
    /// The first few of those.
    std::vector<StrangeLine> examples;
};

/// Who hears a log as it is read.
struct LogListeners {
    /// gclog/narrator.hpp says how the events differ from a run's.
    std::vector<Observer*> observers{};
    gclog::RecordSink* records = nullptr;
    /// Gets the lines that are not the collector's. With it, a file may hold no GC output at all.
    std::function<void(const Input& file, std::string_view line)> other_lines{};
};

/// Reads the files of one log, in any order, in one pass and constant memory. Throws BadInput for one that is no GC
/// log.
GcLog read_gc_log(std::vector<Input> inputs, const LogListeners& listeners = {});

/// The likeliest reason, for a message.
std::string why_no_gc_log(const Input& input);

/// Whether the start of a file has anything that only a collector prints.
bool looks_like_gc_log(const Input& input);

}  // namespace jvmsim
