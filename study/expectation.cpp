#include "study/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/spelling.hpp"
#include "study/bad_input.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Unit = MetricSpec::Unit;

/// The shortfall of a claim that has no figures to measure one by.
constexpr double far_off = 10;

}  // namespace

Expectation::Expectation(std::string text, const std::vector<std::string>& variants) : text_(std::move(text)) {
    FormulaReader reader(text_, variants);
    reader.take_outcome() ? read_outcome(reader) : read_comparisons(reader);
    if (!reader.at_end()) reader.fail("the claim ends before this");
    readings_ = reader.readings();
    if (readings_.empty()) throw BadInput("it names no metric, so it checks nothing");
}

void Expectation::read_outcome(FormulaReader& reader) {
    const bool equal = reader.take("==");
    if (!equal && !reader.take("!=")) reader.fail("an outcome is compared with == or !=");
    const std::string_view quote = reader.take("\"") ? "\"" : reader.take("'") ? "'" : "";
    const std::string_view name = reader.next_word();
    const auto* const found = std::ranges::find(outcome_names, name);
    if (found == outcome_names.end()) {
        throw BadInput(fmt::format("unknown outcome \"{}\"; {}", name,
                                   spelling_hint(name, {outcome_names.begin(), outcome_names.end()})));
    }
    reader.take(name);
    if (!quote.empty() && !reader.take(quote)) reader.fail("the quote is not closed");
    outcome_ = static_cast<Outcome>(found - outcome_names.begin());
    comparisons_.emplace_back(equal ? "==" : "!=");
}

void Expectation::read_comparisons(FormulaReader& reader) {
    const auto add_side = [&](std::string_view comparison) {
        comparisons_.emplace_back(comparison);
        sides_.push_back(reader.sum());
        FormulaReader::common_unit(sides_.end()[-2], sides_.back());
    };
    sides_.push_back(reader.sum());
    if (reader.take("within")) {
        const Formula amount = reader.number();
        tolerance_ = amount.number;
        tolerance_is_share_ = amount.unit == Unit::share;
        if (!tolerance_is_share_) FormulaReader::common_unit(sides_.front(), amount);
        if (!reader.take("of")) reader.fail("write \"within 10% of\"");
        return add_side("within");
    }
    static constexpr std::array<std::string_view, 6> signs{"==", "!=", "<=", ">=", "<", ">"};
    while (true) {
        const auto* const sign = std::ranges::find_if(signs, [&](std::string_view word) { return reader.take(word); });
        if (sign == signs.end()) break;
        add_side(*sign);
    }
    if (comparisons_.empty()) reader.fail("expected one of == != < <= > >= within");
}

Expectation::Verdict Expectation::evaluate(const Source& source) const {
    if (outcome_) {
        const Outcome actual = source(readings_.front()).outcome;
        const bool holds = (actual == *outcome_) == (comparisons_.front() == "==");
        return {holds, fmt::format("it is {}", name_of(actual)), holds ? 0 : far_off};
    }
    std::optional<Unit> unit;
    std::vector<double> values;
    for (const Formula& side : sides_) {
        const std::optional<double> value = side.value(source);
        if (!value) return {false, no_figure, far_off};
        values.push_back(*value);
        if (side.unit) unit = side.unit;
    }
    const auto figure = [&](double value) { return format_metric(value, unit.value_or(Unit::count)); };
    Verdict verdict{true, figure(values[0])};
    for (std::size_t i = 0; i < comparisons_.size(); ++i) {
        const std::string& sign = comparisons_[i];
        const double a = values[i];
        const double b = values[i + 1];
        const double allowed = std::max(tolerance_ * (tolerance_is_share_ ? std::abs(b) : 1), 1e-12 * std::abs(b));
        const bool holds = std::abs(a - b) <= allowed ? sign == "within" || (sign.ends_with('=') && sign != "!=")
                                                      : sign == "!=" || sign.starts_with(a < b ? '<' : '>');
        verdict.detail += fmt::format(" {} {}", sign == "within" ? "against" : sign, figure(b));
        if (holds) continue;
        verdict.holds = false;
        verdict.shortfall += std::abs(magnitude(a, unit) - magnitude(b, unit));
        // Rounded figures that read the same would not show why it fails.
        if (a != b && figure(a) == figure(b)) verdict.detail += fmt::format(" ({:.12g} and {:.12g})", a, b);
    }
    return verdict;
}

}  // namespace jvmsim
