#include "study/scenario_file/rate_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace jvmsim {
namespace {

using Steps = std::vector<RateCurve::Step>;

Steps read_changes(const Node& node) {
    Steps steps;
    for (const Node& item : node.items()) {
        item.allow({"at", "rate"});
        const Duration at = item.at("at").time();
        if (!steps.empty() && at <= steps.back().at) item.at("at").fail("the times must increase");
        steps.push_back({at, item.at("rate").rate()});
    }
    if (steps.empty()) node.fail("the list of rates is empty");
    return steps;
}

RateCurve read_daily(const Node& node) {
    if (node.is_list()) {
        const Steps steps = read_changes(node);
        if (steps.back().at >= 24h) node.fail("the times of a day must be under 24h");
        return RateCurve(steps, 24h);
    }
    node.allow({"low", "peak", "peak_at"});
    const double low = node.at("low").rate();
    const double peak = node.at("peak").rate();
    const auto peak_at = node.find("peak_at");
    const Duration top = peak_at ? peak_at->time() : 12h;
    constexpr Duration step = 30min;
    Steps steps;
    for (Duration at{}; at < 24h; at += step) {
        const Duration away = (at + step / 2 - top % 24h + 24h) % 24h;
        const double wave = std::cos(2 * std::numbers::pi * ratio(std::min<Duration>(away, 24h - away), 24h));
        steps.push_back({at, low + (peak - low) * (1 + wave) / 2});
    }
    return RateCurve(steps, 24h);
}

RateCurve read_bursts(const Node& node) {
    node.allow({"base", "burst", "every", "for"});
    const Duration period = node.at("every").time();
    const Duration length = node.at("for").time();
    if (period < 1ms) node.at("every").fail("bursts must be at least 1ms apart");
    if (length <= 0ns || length >= period)
        node.at("for").fail("a burst must be longer than 0 and shorter than \"every\"");
    return RateCurve({{0ns, node.at("base").rate()}, {period - length, node.at("burst").rate()}}, period);
}

RateCurve read_curve(const Node& node) {
    if (node.is_list()) return RateCurve(read_changes(node));
    if (!node.is_object()) return RateCurve({{0ns, node.rate()}});
    const auto daily = node.find("daily");
    if (daily) node.allow({"daily"});
    if (!daily) node.allow({"daily", "base", "burst", "every", "for"});
    return daily ? read_daily(*daily) : read_bursts(node);
}

}  // namespace

RateCurve read_rate(const Node& node, Duration start) { return read_curve(node).from(start); }

}  // namespace jvmsim
