#include "notebooks-export/sweep_json.hpp"

#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "notebooks-export/sweep_text.hpp"

namespace jvmsim {
namespace {

constexpr const char* opening = "{\n  \"points\": [";

/// Numbers and booleans as such, and all else as text.
Json json_of(const Axis& axis, std::size_t position) {
    const std::string& plain = axis.values[position].plain;
    const Json value = Json::parse(plain, nullptr, false);
    return value.is_discarded() || axis.kind == Axis::Kind::variant ? Json(plain) : value;
}

Json json_of(const Influence& influence, const SweepLayout& layout) {
    Json shares = Json::object();
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis)
        shares[layout.axes[axis].name] = influence.shares[axis];
    return {{"least", influence.least}, {"most", influence.most}, {"shares", shares}, {"together", influence.rest}};
}

Json json_of(const Cliff& cliff, const SweepLayout& layout) {
    const Axis& axis = layout.axes[cliff.axis];
    Json entry{{"axis", axis.name},
               {"metric", cliff.metric ? metric_table[*cliff.metric].name : "survival"},
               {"good", json_of(axis, cliff.good)},
               {"bad", json_of(axis, cliff.bad)},
               {"where", Json::object()}};
    for (std::size_t other = 0; other < cliff.where.size(); ++other) {
        if (other != cliff.axis)
            entry["where"][layout.axes[other].name] = json_of(layout.axes[other], cliff.where[other]);
    }
    entry.update(cliff.metric ? Json{{"good_value", cliff.good_value}, {"bad_value", cliff.bad_value}}
                              : Json{{"outcome", name_of(cliff.failure)},
                                     {"all_survive", cliff.all_survive},
                                     {"all_fail", cliff.all_fail}});
    entry["text"] = sentence_of(cliff, layout);
    return entry;
}

}  // namespace

Json json_of_point(const SweepLayout& layout, const SweepRow& row) {
    Json point{{"point", row.point + 1}, {"values", Json::object()}, {"metrics", json_of(row.metrics)}};
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis)
        point["values"][layout.axes[axis].name] = json_of(layout.axes[axis], row.positions[axis]);
    if (!row.refusal.empty()) point["refusal"] = row.refusal;
    return point;
}

Json json_of_findings(const SweepResult& result) {
    const SweepLayout& layout = result.layout;
    Json findings{{"sweep", layout.id},         {"total", layout.points},        {"finished", result.finished},
                  {"outcomes", Json::object()}, {"sensitivity", Json::object()}, {"cliffs", Json::array()}};
    for (const auto& [outcome, count] : result.outcomes) findings["outcomes"][std::string(name_of(outcome))] = count;
    for (const Influence& influence : result.influences) {
        const std::string name(influence.metric ? metric_table[*influence.metric].name : "survival");
        findings["sensitivity"][name] = json_of(influence, layout);
    }
    for (const Cliff& cliff : result.cliffs) findings["cliffs"].push_back(json_of(cliff, layout));
    return findings;
}

std::string SweepJson::next(const SweepLayout& layout, const SweepRow& row) {
    return (std::exchange(started_, true) ? "," : opening) + std::string("\n    ") +
           json_of_point(layout, row).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string SweepJson::end(const SweepResult& result) const {
    // The findings' own opening brace gives way to the end of the list.
    return (started_ ? "" : opening) + std::string("\n  ],") + dump(json_of_findings(result)).substr(1);
}

}  // namespace jvmsim
