#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "notebooks-export/table.hpp"
#include "study/finding.hpp"
#include "study/inspect.hpp"
#include "study/series/series.hpp"

namespace jvmsim {

/// An answer with its charts, before it becomes a page, a notebook, a picture or a CSV file.
struct Report {
    /// One run or log. It points to the series and the JVM that it was made from.
    struct Timeline {
        std::string name;
        /// "JDK 8, G1, 4 GB heap, 8 CPUs".
        std::string machine;
        /// What sets it apart from the first timeline.
        std::string changes;
        std::string outcome;
        std::vector<Story::Line> story;
        const Series* series = nullptr;
        /// Null for a real log.
        const Launch* jvm = nullptr;
        std::optional<Bytes> heap_cap{};
        std::optional<Bytes> metaspace_cap{};
        bool permgen = false;
        /// False for a log without times, whose pauses then stand back to back.
        bool timed = true;
    };
    struct Table {
        std::string title;
        /// The first holds the headings.
        std::vector<Row> rows;
        std::string note{};
    };

    std::string title;
    Finding finding;
    /// Paragraphs below the finding.
    std::vector<std::string> notes{};
    /// The flags of the first timeline, and those that a search has found.
    std::string flags{};
    std::string answer{};
    std::vector<std::string> warnings{};
    std::vector<Table> tables{};
    std::vector<Timeline> timelines{};
    /// Curves and heat maps, as `Sweep` in web/model.ts.
    std::shared_ptr<const Json> sweep{};
    /// The command line that gives this answer.
    std::string command{};
    bool simulated = true;
};

/// Of one run, or of several that are compared with the first. Each run has its series.
Report report_of(const ScenarioFile& file, std::span<const Run> runs, const std::deque<Series>& series);

Report report_of(const Inspection& inspection, const Series& series);

/// As `Report` in web/model.ts.
Json json_of(const Report& report);

/// A row for each point of each series, and for each pause.
std::string csv_of(const Report& report);

}  // namespace jvmsim
