#include <fmt/format.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "notebooks-export/csv.hpp"
#include "notebooks-export/report/report.hpp"
#include "sim/overloaded.hpp"
#include "study/explain/event.hpp"

namespace jvmsim {
namespace {

constexpr std::array<std::string_view, 10> kind_names{"young", "mixed", "full",    "phase",  "stall",
                                                      "mark",  "error", "blocked", "unload", "held"};
constexpr std::array<std::string_view, 6> topic_names{"heap", "metaspace", "pauses", "threads", "latency", "process"};

/// Digits that no chart can show would be most of a report's size.
double rounded(double value, double scale) { return std::round(value * scale) / scale; }

double rounded_time(double time) { return rounded(time, 1e6); }

double rounded_value(double value) {
    return value == std::floor(value) ? value
                                      : rounded(value, std::pow(10, std::max(4 - std::floor(std::log10(value)), 0.0)));
}

Json compact(double value) { return value == std::floor(value) ? Json(whole(value)) : Json(value); }

Json json_of(const Series::Column& column) {
    Json times = Json::array();
    Json values = Json::array();
    for (std::size_t index = 0; index < column.times.size(); ++index) {
        times.push_back(compact(rounded_time(column.times[index])));
        values.push_back(compact(rounded_value(column.values[index])));
    }
    return {{"level", column.is_level},
            {"resolution", seconds(column.resolution)},
            {"times", std::move(times)},
            {"values", std::move(values)}};
}

/// Where a moment stands on its chart: a pause's length, the mark's new value, or how many threads or classes.
double height_of(const Moments::Moment& moment) {
    return std::visit(Overloaded{[](const MarkMoved& move) { return real(move.to); },
                                 [](const ThreadsBlocked& blocked) { return real(blocked.peak); },
                                 [](const ClassesUnloaded& unloaded) { return real(unloaded.classes); },
                                 [&](const auto&) { return seconds(moment.when.length()); }},
                      moment.event);
}

Json json_of(const Moments::Group& group, const Launch* jvm) {
    Json kept = Json::array();
    for (const Moments::Moment& moment : group.kept) {
        kept.push_back({compact(rounded_time(seconds(moment.when.from))), compact(rounded(height_of(moment), 1e9)),
                        moment.events, explain(moment.when, moment.event, jvm)});
        if (group.kind == Moments::Kind::blocked) kept.back().push_back(rounded_time(seconds(moment.when.to)));
    }
    return {{"kind", kind_names[static_cast<std::size_t>(group.kind)]},
            {"cause", group.cause},
            {"events", group.events},
            {"total", seconds(group.total)},
            {"kept", std::move(kept)}};
}

std::vector<Series::Column> columns_of(const Report::Timeline& timeline) {
    std::vector<Series::Column> columns = timeline.series->columns();
    if (!timeline.timed) std::erase_if(columns, [](const Series::Column& column) { return !column.is_level; });
    return columns;
}

Json json_of(const Report::Timeline& timeline) {
    const Series& series = *timeline.series;
    Json json{{"name", timeline.name},
              {"machine", timeline.machine},
              {"changes", timeline.changes},
              {"outcome", timeline.outcome},
              {"from", seconds(series.span().from)},
              {"to", seconds(series.span().to)},
              {"permgen", timeline.permgen},
              {"simulated", timeline.jvm != nullptr},
              {"story", Json::array()},
              {"series", Json::object()},
              {"moments", Json::array()}};
    if (timeline.heap_cap) json["heapCap"] = *timeline.heap_cap;
    if (timeline.metaspace_cap) json["metaspaceCap"] = *timeline.metaspace_cap;
    for (const Story::Line& line : timeline.story)
        json["story"].push_back({{"time", rounded_time(seconds(line.time))}, {"text", line.text}});
    for (const Series::Column& column : columns_of(timeline))
        json["series"][std::string(column.name)] = json_of(column);
    for (const Moments::Group& group : series.moments()) json["moments"].push_back(json_of(group, timeline.jvm));
    return json;
}

/// What stands before the time in each row of a series.
std::string row_start(const Row& cells) {
    std::string start = csv_line(cells);
    start.back() = ',';
    return start;
}

void add_rows(const Report::Timeline& timeline, std::string& text) {
    const auto out = std::back_inserter(text);
    for (const Series::Column& column : columns_of(timeline)) {
        const std::string start = row_start({timeline.name, std::string(column.name), ""});
        for (std::size_t index = 0; index < column.times.size(); ++index) {
            fmt::format_to(out, "{}{},{},\n", start, rounded_time(column.times[index]),
                           rounded_value(column.values[index]));
        }
    }
    for (const Moments::Group& group : timeline.series->moments()) {
        // The rest are kept for their explanations. Their figures are in the series.
        if (group.kind > Moments::Kind::error) continue;
        const std::string_view kind = kind_names[static_cast<std::size_t>(group.kind)];
        const std::string name = group.kind <= Moments::Kind::phase   ? fmt::format("pause_{}_s", kind)
                                 : group.kind == Moments::Kind::stall ? "stall_s"
                                 : group.kind == Moments::Kind::mark  ? "mark_moved"
                                                                      : "out_of_memory";
        const std::string start = row_start({timeline.name, name, group.cause});
        for (const Moments::Moment& moment : group.kept) {
            fmt::format_to(out, "{}{},{},{}\n", start, rounded_time(seconds(moment.when.from)),
                           rounded(height_of(moment), 1e9), moment.events);
        }
    }
}

}  // namespace

Json json_of(const Report& report) {
    Json json{{"title", report.title},
              {"finding", report.finding.text},
              {"topic", topic_names[static_cast<std::size_t>(report.finding.topic)]},
              {"notes", report.notes},
              {"flags", report.flags},
              {"answer", report.answer},
              {"warnings", report.warnings},
              {"command", report.command},
              {"simulated", report.simulated},
              {"tables", Json::array()},
              {"timelines", Json::array()}};
    for (const Report::Table& table : report.tables)
        json["tables"].push_back({{"title", table.title}, {"rows", table.rows}, {"note", table.note}});
    for (const Report::Timeline& timeline : report.timelines) json["timelines"].push_back(json_of(timeline));
    if (report.sweep) json["sweep"] = *report.sweep;
    return json;
}

std::string csv_of(const Report& report) {
    std::string text = csv_line({"variant", "series", "cause", "time_s", "value", "events"});
    for (const Report::Timeline& timeline : report.timelines) add_rows(timeline, text);
    return text;
}

}  // namespace jvmsim
