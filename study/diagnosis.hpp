#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/events.hpp"
#include "study/thinned.hpp"
#include "study/trend.hpp"

namespace jvmsim {

/// Names the known troubles in a run or a real log, from its events alone and in constant memory.
class Diagnosis final : public Observer {
public:
    struct Finding {
        /// For programs, such as "heap_leak".
        std::string_view name;
        std::string text;
        std::string advice;
        /// From the end of the run or log, if the trend holds.
        std::optional<Duration> time_to_failure{};
    };

    void on(Span when, const Event& event) override;

    /// The gravest first. The limits are -Xmx and the most for class metadata, where they are known.
    [[nodiscard]] std::vector<Finding> findings(std::optional<Bytes> heap_limit,
                                                std::optional<Bytes> metaspace_limit) const;

private:
    struct Tally {
        Count count = 0;
        Duration paused{};
        Span span;
    };
    /// What stays in use after the old generation has been collected, over time.
    struct Floor {
        Thinned<Point, 512> points;
        /// The lowest since a concurrent cycle ended. Its mixed collections or its purge may still be to come.
        std::optional<Point> lowest;

        void lower(Duration time, Bytes used);
        void settle();
        /// Over the later half, if it rises there steadily and by at least `least`.
        [[nodiscard]] std::optional<Trend> rise(double least, bool at_limit) const;
    };

    void note(Span when, const Pause& pause);
    void note_cause(Span when, std::string_view cause, bool is_whole_collection);
    void note(const MetaspaceUsage& usage);
    void begin_jvm();

    void find_in_metaspace(std::vector<Finding>& found, std::optional<Bytes> limit) const;
    void find_leak_in_heap(std::vector<Finding>& found, std::optional<Bytes> limit) const;
    void find_in_heap(std::vector<Finding>& found) const;
    void find_requests(std::vector<Finding>& found) const;

    Tally threshold_, last_ditch_, humongous_, explicit_, by_tool_, code_cache_, stalls_;
    Count scavenges_ = 0;
    Count out_of_space_ = 0;
    Count aborted_cycles_ = 0;
    Count fruitless_ = 0;
    Count old_collections_ = 0;
    Count starts_ = 0;
    double scavenged_ = 0;
    double promoted_ = 0;
    double metaspace_freed_ = 0;
    Bytes metaspace_used_ = 0;
    Bytes metaspace_peak_ = 0;
    Bytes heap_peak_ = 0;
    Bytes young_capacity_ = 0;
    /// Of the start with the most collections of the old generation so far, and of the current one.
    Floor heap_floor_, metaspace_floor_, earlier_heap_floor_, earlier_metaspace_floor_;
    bool after_cycle_ = false;
    Duration end_{};
    Duration earlier_end_{};
    std::optional<Outcome> error_;
};

}  // namespace jvmsim
