#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "study/series/gauge.hpp"
#include "study/series/moments.hpp"
#include "study/series/slices.hpp"

namespace jvmsim {

/// A run or a log as time series. A month takes no more memory than an hour, and keeps its peaks.
class Series final : public Observer {
public:
    /// One named series. Times are in seconds, and sizes in bytes.
    struct Column {
        std::string_view name;
        /// A level's values hold at their times. Otherwise each is about the slice that starts at its time.
        bool is_level;
        /// For a level, the bucket of which only the extremes are left, or zero. Otherwise a slice's length.
        Duration resolution;
        std::vector<double> times{};
        std::vector<double> values{};
    };

    /// `runs`: how many series share one report. Each keeps less detail if there are many.
    explicit Series(std::size_t runs = 1);

    void on(Span when, const Event& event) override;

    /// Without those that are zero throughout, as are the figures that a log does not tell.
    [[nodiscard]] std::vector<Column> columns() const;
    [[nodiscard]] const std::deque<Moments::Group>& moments() const { return moments_.groups(); }
    /// From the first event to the last so far.
    [[nodiscard]] Span span() const { return span_.value_or(Span{}); }

private:
    void note(Duration time, const HeapUsage& heap);
    void note(Span when, const MetaspaceUsage& metaspace);
    void note(Span when, const Pause& pause);
    void add_rates(std::vector<Column>& columns) const;

    std::vector<Gauge> levels_;
    Moments moments_;
    Slices slices_;
    std::optional<Span> span_;
};

}  // namespace jvmsim
