#include "study/sweep/range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

#include "study/bad_input.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Kind = Quantity::Kind;

/// Without a count, a range of no more whole numbers than this takes each of them.
constexpr double few_whole_numbers = 16;

struct Range {
    Quantity from{};
    Quantity to{};
    bool logarithmic = false;
    std::optional<double> count{};
    /// What is added or, if logarithmic, the factor.
    std::optional<double> step{};

    /// The end whose unit the values are written in.
    [[nodiscard]] const Quantity& unit() const { return from.value == 0 ? to : from; }
};

[[noreturn]] void fail(const std::string& text, std::string_view why) {
    throw BadInput(fmt::format("\"{:.60}\": {}", text, why));
}

Quantity quantity_of(const std::string& part, const std::string& text) {
    const std::optional<Quantity> quantity = quantity_in(part);
    if (!quantity) fail(text, fmt::format("\"{:.30}\" is not a number; write 1g..4g, 1g..4g:7 or 1g..4g:+512m", part));
    return *quantity;
}

void read_spacing(Range& range, const std::string& part, const std::string& text) {
    if (part == "log") {
        range.logarithmic = true;
        return;
    }
    if (range.count || range.step) fail(text, "give a count or a step, not both");
    const bool multiplies = part.starts_with('x') || part.starts_with('*');
    const bool adds = part.starts_with('+');
    const Quantity given = quantity_of(part.substr(multiplies || adds ? 1 : 0), text);
    if (multiplies) {
        if (given.kind != Kind::plain || given.value <= 1) fail(text, "a factor is a plain number above 1");
        range.logarithmic = true;
        range.step = given.value;
    } else if (adds || given.kind != Kind::plain) {
        if (given.kind != range.unit().kind || given.value <= 0) fail(text, "a step is above 0, in the ends' units");
        range.step = given.value;
    } else {
        if (given.value < 2 || given.value != std::floor(given.value))
            fail(text, "a count is a whole number from 2; a step is written with +");
        range.count = given.value;
    }
}

Range read_range(const std::string& text) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(":"));
    const std::size_t dots = parts[0].find("..");
    if (dots == std::string::npos || parts[0].find("...") != std::string::npos) fail(text, "write FROM..TO");
    Range range{quantity_of(parts[0].substr(0, dots), text), quantity_of(parts[0].substr(dots + 2), text)};
    if (range.from.kind != range.to.kind && range.from.value != 0 && range.to.value != 0)
        fail(text, "give both ends a unit of the same kind");
    for (std::size_t part = 1; part < parts.size(); ++part) read_spacing(range, boost::trim_copy(parts[part]), text);
    if (range.logarithmic && std::min(range.from.value, range.to.value) <= 0)
        fail(text, "both ends of a logarithmic range must be above 0");
    if (range.logarithmic && range.step && text.find("log") != std::string::npos)
        fail(text, "`log` goes with a count; a factor is written x2");
    return range;
}

/// The largest of 1m, 1k and a byte to which sizes can be rounded and stay apart.
double granule_for(double gap) { return gap >= real(mib) ? real(mib) : gap >= real(kib) ? real(kib) : 1; }

}  // namespace

std::optional<Quantity> quantity_in(std::string_view text) {
    std::string word = boost::trim_copy(std::string(text));
    std::erase(word, '_');
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
    const std::string unit = boost::trim_copy(std::string(end));
    const auto with = [&](Kind kind, double factor) { return Quantity{number * factor, kind, unit, factor}; };
    if (unit.empty()) return with(Kind::plain, 1);
    if (unit == "%") return with(Kind::share, 0.01);
    if (const auto bytes = size_unit(unit)) return number < 0 ? std::nullopt : std::optional(with(Kind::size, *bytes));
    if (const auto time = time_unit(unit)) return with(Kind::time, *time);
    const auto period = unit.starts_with('/') ? time_unit(unit.substr(1)) : std::nullopt;
    return period ? std::optional(with(Kind::rate, 1 / *period)) : std::nullopt;
}

std::string size_text(Bytes size) {
    for (const auto& [unit, suffix] : {std::pair{gib, 'g'}, {mib, 'm'}, {kib, 'k'}}) {
        if (size > 0 && size % unit == 0) return fmt::format("{}{}", size / unit, suffix);
    }
    return std::to_string(size);
}

std::vector<std::string> expand_range(const std::string& text, std::size_t usual_count, bool whole_numbers) {
    const Range range = read_range(text);
    const Quantity& unit = range.unit();
    const double from = range.from.value;
    const double to = range.to.value;
    const auto is_whole = [](double value) { return value == std::floor(value); };
    const double width = std::abs(to - from);
    const bool rounds =
        unit.kind == Kind::plain &&
        (whole_numbers || (is_whole(from) && is_whole(to) && width > 1 && width + 1 >= range.count.value_or(0) &&
                           (range.logarithmic || is_whole(range.step.value_or(1)))));
    const bool takes_each = rounds && !range.logarithmic && width < few_whole_numbers;

    const double span = range.logarithmic ? std::log(to / from) : to - from;
    double count = range.count.value_or(takes_each ? width + 1 : static_cast<double>(usual_count));
    double stride = span / std::max(count - 1, 1.0);
    if (range.step) {
        stride = std::copysign(range.logarithmic ? std::log(*range.step) : *range.step, span);
        count = std::floor(span / stride + 1e-9) + 1;
    }
    if (!(count <= most_axis_values)) {
        fail(text, fmt::format("that is {} values; an axis may have {}", format_count(whole(count)),
                               format_count(most_axis_values)));
    }

    std::vector<std::string> values;
    for (Count index = 0; index < whole(count); ++index) {
        const double value = range.logarithmic ? from * std::exp(stride * real(index)) : from + stride * real(index);
        const double gap = std::abs(range.logarithmic ? value * std::expm1(stride) : stride);
        const bool is_exact = index == 0 || (range.step ? !range.logarithmic : real(index + 1) == count);
        std::string word;
        if (unit.kind == Kind::size) {
            // Where no count was asked for, round numbers are worth the loss of a few values.
            const double apart = range.count || range.step ? gap : std::max(gap, width / 32);
            const double granule = is_exact ? 1 : granule_for(std::min(apart, value / 4));
            word = size_text(whole(std::round(value / granule) * granule));
        } else if (rounds) {
            word = fmt::format("{:.0f}", value);
        } else {
            // Enough digits to tell a value from its neighbours, and none of the noise after them.
            const double digits = is_exact || gap == 0 ? 12 : std::log10(std::max(std::abs(value) / gap, 1.0)) + 4;
            const std::string rounded = fmt::format("{:.{}g}", value / unit.factor, static_cast<int>(digits));
            word = fmt::format("{}{}", quantity_in(rounded)->value, unit.unit);
        }
        if (values.empty() || values.back() != word) values.push_back(word);
    }
    return values;
}

}  // namespace jvmsim
