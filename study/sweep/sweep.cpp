#include "study/sweep/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <bit>
#include <boost/crc.hpp>
#include <boost/random/sobol.hpp>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "models/simulate.hpp"
#include "models/workload/watchdog.hpp"
#include "study/quantities.hpp"
#include "study/run.hpp"

namespace jvmsim {
namespace {

/// The values of a range that has no count or step: few in a grid, and many to sample from.
constexpr std::size_t grid_steps = 7;
constexpr std::size_t most_sample_steps = 256;

std::vector<std::size_t> sizes_of(const std::vector<Axis>& axes) {
    std::vector<std::size_t> sizes(axes.size());
    std::ranges::transform(axes, sizes.begin(), [](const Axis& axis) { return axis.values.size(); });
    return sizes;
}

}  // namespace

double SweepLayout::grid_size() const {
    double size = 1;
    for (const Axis& axis : axes) size *= static_cast<double>(axis.values.size());
    return size;
}

Shard Shard::parse(const std::string& text) {
    Shard shard;
    if (!RE2::FullMatch(text, R"((\d{1,7})/(\d{1,7}))", &shard.number, &shard.of) || shard.number < 1 ||
        shard.number > shard.of) {
        throw BadInput(fmt::format("\"{:.30}\" is not I/N with I from 1 to N, such as 2/8", text));
    }
    return shard;
}

Sweep::Sweep(ScenarioFile file, Changes changes, const std::vector<std::string>& vary,
             std::optional<std::size_t> samples, std::string_view version)
    : file_(std::move(file)), changes_(std::move(changes)) {
    if (vary.empty() || vary.size() > most_axes)
        throw BadInput(fmt::format("a sweep takes from 1 to {} axes, each as --vary NAME=a,b,c", most_axes));
    // The first 2^n points of a Sobol sequence visit each of 2^n steps once.
    const std::size_t steps =
        samples ? std::clamp<std::size_t>(std::bit_floor(*samples), 2, most_sample_steps) : grid_steps;
    for (const std::string& text : vary) layout_.axes.push_back(Axis::parse(text, file_, steps));
    require_distinct(layout_.axes);
    const double size = std::min(layout_.grid_size(), samples ? static_cast<double>(*samples) : layout_.grid_size());
    if (size > most_points) {
        throw BadInput(fmt::format("the grid has {} points ({}), and the limit is {}; take a sample with --samples N",
                                   size < 1e18 ? format_count(whole(size)) : fmt::format("{:.2g}", size),
                                   fmt::join(sizes_of(layout_.axes), " x "), format_count(most_points)));
    }
    layout_.points = static_cast<std::size_t>(size);
    if (samples && *samples > layout_.points)
        warnings_.push_back(fmt::format("there are only {} combinations, so each is run once", layout_.points));
    try_each_value();
    layout_.id = fmt::format("{}-{}", fingerprint(version), layout_.points);
}

void Sweep::try_each_value() {
    std::set<std::string> said;
    const auto add_warnings = [&](const JvmSpec& jvm, const std::string& where) {
        for (const std::string& warning : warnings_about(jvm, launch(jvm))) {
            // Once for each flag, not for each of its values.
            static const RE2 value(R"(=\S*|^(-X[a-z]+)\d\S*)");
            std::string topic = warning;
            RE2::Replace(&topic, value, R"(\1)");
            if (said.insert(topic).second) warnings_.push_back(warning + where);
        }
    };
    std::vector<std::size_t> positions(layout_.axes.size());
    add_warnings(scenario_at(positions).jvm, "");
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const Axis& axis = layout_.axes[index];
        for (std::size_t position = 1; position < axis.values.size(); ++position) {
            // Flags cannot make a scenario unreadable, so the first few of their values will do.
            if (axis.kind == Axis::Kind::flag && position > 2) break;
            positions[index] = position;
            add_warnings(scenario_at(positions).jvm, fmt::format(" (at {}={})", axis.name, axis.values[position].text));
        }
        positions[index] = 0;
    }
}

std::string Sweep::fingerprint(std::string_view version) const {
    Json all = file_.json();
    for (const char* idle : {"title", "description", "source", "expect", "advice"}) all.erase(idle);
    std::string text = fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", version,
                                   all.dump(-1, ' ', false, Json::error_handler_t::replace), changes_.variant,
                                   changes_.jdk ? to_string(*changes_.jdk) : "", changes_.flags, changes_.set,
                                   changes_.costs, changes_.cpus.value_or(0), changes_.memory.value_or(0),
                                   changes_.duration.value_or(0ns).count(), changes_.seed, changes_.exact);
    for (const Axis& axis : layout_.axes) {
        text += "\n" + axis.name;
        for (const Axis::Value& value : axis.values) text += "," + value.plain;
    }
    boost::crc_32_type crc;
    crc.process_bytes(text.data(), text.size());
    return fmt::format("s{:08x}", crc.checksum());
}

std::vector<std::size_t> Sweep::positions_of(std::size_t point) const {
    std::vector<std::size_t> positions = sizes_of(layout_.axes);
    if (!layout_.is_grid()) return sobol_point(point, positions);
    for (std::size_t& position : std::views::reverse(positions)) {
        const std::size_t size = position;
        position = point % size;
        point /= size;
    }
    return positions;
}

Scenario Sweep::scenario_at(const std::vector<std::size_t>& positions) const {
    Setting setting{changes_};
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const Axis& axis = layout_.axes[index];
        axis.apply(axis.values[positions[index]], setting);
    }
    return setting.scenario(file_);
}

SweepRow Sweep::run(std::size_t point) const {
    SweepRow row{point, positions_of(point), {}};
    const Scenario scenario = scenario_at(row.positions);
    try {
        row.metrics = simulate(scenario);
    } catch (const TooLong& error) {
        std::vector<std::string> values;
        values.reserve(layout_.axes.size());
        for (const Axis& axis : layout_.axes)
            values.push_back(fmt::format("{}={}", axis.name, axis.values[row.positions[values.size()]].text));
        throw TooLong(fmt::format("at {}: {}", fmt::join(values, ", "), error.what()));
    }
    if (row.metrics.outcome == Outcome::vm_refused) row.refusal = launch(scenario.jvm).refusal.value_or("");
    return row;
}

std::vector<std::size_t> sobol_point(std::size_t index, const std::vector<std::size_t>& sizes) {
    std::vector<std::size_t> positions(sizes.size());
    // Boost leaves out the sequence's first point, the origin.
    if (index == 0) return positions;
    boost::random::sobol_engine<std::uint32_t, 32> engine(sizes.size());
    engine.seed(static_cast<std::uint32_t>(index - 1));
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        positions[axis] = static_cast<std::size_t>(std::uint64_t{engine()} * sizes[axis] >> 32U);
    return positions;
}

bool survived(const Metrics& metrics) {
    return metrics.outcome == Outcome::completed && metrics["failed_iterations"].value_or(0) == 0;
}

}  // namespace jvmsim
