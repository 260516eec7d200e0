#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/inspect.hpp"
#include "study/run.hpp"

namespace jvmsim {

/// What a reader should hear first.
struct Finding {
    /// The part of the JVM where it shows.
    enum class Topic : std::uint8_t { heap, metaspace, pauses, threads, latency, process };

    /// One sentence.
    std::string text;
    Topic topic = Topic::heap;
    /// The figure that measures it, and that figure as the subject of a sentence.
    Metric metric = "pause_max_s";
    std::string_view subject = "the longest pause";
    /// False if the run shows nothing to worry about.
    bool is_trouble = true;
};

/// The worst thing that happened in a run. `error` is the first OutOfMemoryError that it survived, if any.
Finding finding_of(const Metrics& metrics, std::optional<Outcome> error = {},
                   std::span<const Diagnosis::Finding> diagnosis = {});

Finding finding_of(const Inspection& inspection);

/// How the others differ from the first run in the worst trouble that any has. `findings` are the runs' own.
Finding finding_of(std::span<const Run> runs, const std::vector<Finding>& findings);

}  // namespace jvmsim
