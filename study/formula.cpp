#include "study/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "models/spelling.hpp"
#include "study/bad_input.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Unit = MetricSpec::Unit;

Formula combine(char kind, const Formula& left, const Formula& right) {
    const auto scales = [](const Formula& term) {
        return term.kind == '#' && (!term.unit || term.unit == Unit::share);
    };
    std::optional<Unit> unit;
    if (kind == '+' || kind == '-') {
        unit = FormulaReader::common_unit(left, right);
    } else if (scales(right) || (kind == '/' && right.unit == Unit::count && left.unit != Unit::count)) {
        unit = left.unit;
    } else if (kind == '*' && scales(left)) {
        unit = right.unit;
    }
    return {
        .kind = kind, .left = std::make_shared<Formula>(left), .right = std::make_shared<Formula>(right), .unit = unit};
}

}  // namespace

std::optional<double> Formula::value(const MetricSource& source) const {
    if (kind == '#') return number;
    if (kind == 'm') return source(reading).values[metric];
    const std::optional<double> a = left->value(source);
    const std::optional<double> b = right->value(source);
    if (!a || !b || (kind == '/' && *b == 0)) return std::nullopt;
    return kind == '+' ? *a + *b : kind == '-' ? *a - *b : kind == '*' ? *a * *b : *a / *b;
}

double magnitude(double value, std::optional<Unit> unit) {
    return std::asinh(value / (unit == Unit::count || unit == Unit::bytes ? 0.5 : 1e-5));
}

FormulaReader::FormulaReader(std::string_view text, const std::vector<std::string>& variants)
    : rest_(text), variants_(variants) {
    if (text.size() > 1000) throw BadInput("it may have 1,000 characters at most");
}

void FormulaReader::fail(std::string_view cause) const {
    throw BadInput(rest_.empty() ? fmt::format("at the end: {}", cause)
                                 : fmt::format("at \"{:.30}\": {}", rest_, cause));
}

bool FormulaReader::at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
}

bool FormulaReader::take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
}

std::string_view FormulaReader::next_word() {
    at_end();
    return {rest_.begin(),
            std::ranges::find_if_not(rest_, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })};
}

std::string FormulaReader::variant() {
    const std::string* longest = nullptr;
    at_end();
    for (const std::string& name : variants_) {
        if (rest_.starts_with(name + ".") && (longest == nullptr || name.size() > longest->size())) longest = &name;
    }
    if (longest != nullptr) {
        take(*longest + ".");
        return *longest;
    }
    const std::string_view word = next_word();
    if (starts_with_name() && rest_.substr(word.size()).starts_with('.')) {
        throw BadInput(fmt::format("unknown variant \"{}\"; {}", word, spelling_hint(word, variants_)));
    }
    return variants_.front();
}

bool FormulaReader::starts_with_name() {
    return !at_end() && (std::isalpha(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '_');
}

bool FormulaReader::take_outcome() {
    const std::string_view start = rest_;
    const Reading reading{variant()};
    if (next_word() != "outcome") {
        rest_ = start;
        return false;
    }
    readings_.push_back(reading);
    return take("outcome");
}

std::optional<Unit> FormulaReader::common_unit(const Formula& a, const Formula& b) {
    static constexpr std::array<std::string_view, 4> names{"a count", "a size", "a time", "a share"};
    if (a.unit && b.unit && a.unit != b.unit) {
        throw BadInput(fmt::format("it compares or adds {} and {} (k, m and g are sizes; minutes are min)",
                                   names[static_cast<std::size_t>(*a.unit)], names[static_cast<std::size_t>(*b.unit)]));
    }
    return a.unit ? a.unit : b.unit;
}

Formula FormulaReader::chain(std::string_view operators, Formula (FormulaReader::*operand)()) {
    Formula term = (this->*operand)();
    while (!at_end() && operators.find(rest_[0]) != std::string_view::npos) {
        const char kind = rest_[0];
        rest_.remove_prefix(1);
        term = combine(kind, term, (this->*operand)());
    }
    return term;
}

Formula FormulaReader::sum() { return chain("+-", &FormulaReader::product); }

Formula FormulaReader::product() { return chain("*/", &FormulaReader::atom); }

Formula FormulaReader::atom() {
    if (take("-")) return combine('-', {}, atom());
    if (take("(")) {
        Formula inner = sum();
        if (!take(")")) fail("expected )");
        return inner;
    }
    const bool names_variant = std::ranges::any_of(variants_, [&](const std::string& name) {
        return rest_.starts_with(name + ".") && rest_.size() > name.size() + 1 &&
               std::isalpha(static_cast<unsigned char>(rest_[name.size() + 1])) != 0;
    });
    return starts_with_name() || names_variant ? metric() : number();
}

Formula FormulaReader::number() {
    at_end();
    Formula term;
    const std::size_t digits = std::min(rest_.find_first_not_of("0123456789,_"), rest_.size());
    const bool grouped = rest_.substr(0, digits).find_first_of(",_") != std::string_view::npos;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), term.number);
    if (error != std::errc{}) fail("expected a number or a metric");
    if (grouped) term.number = parse_number(rest_.substr(0, digits));
    rest_.remove_prefix(grouped ? digits : static_cast<std::size_t>(end - rest_.data()));
    const std::string_view word = take("%") ? "%" : next_word();
    const std::optional<double> factor = word == "%" ? 0.01 : size_unit(word) ? size_unit(word) : time_unit(word);
    if (factor) {
        term.number *= *factor;
        term.unit = word == "%" ? Unit::share : size_unit(word) ? Unit::bytes : Unit::seconds;
        if (word != "%") take(word);
    }
    return term;
}

Formula FormulaReader::metric() {
    Reading reading{variant()};
    const std::string_view name = next_word();
    const auto row = row_named(metric_table, name);
    if (!row && name != "memory") {
        std::vector<std::string> names{"outcome", "memory"};
        for (const MetricSpec& known : metric_table) names.emplace_back(known.name);
        throw BadInput(name == "outcome" ? "write `outcome == completed`, with the outcome first and alone"
                                         : fmt::format("unknown metric \"{}\"; {}", name, spelling_hint(name, names)));
    }
    take(name);
    if (take("[")) reading.window = window();
    readings_.push_back(reading);
    const auto term = [&](std::size_t metric) {
        return Formula{.kind = 'm', .reading = reading, .metric = metric, .unit = metric_table[metric].unit};
    };
    if (row) return term(*row);
    return combine('+', term(Metric("heap_peak_committed").row), term(Metric("metaspace_peak_committed").row));
}

Span FormulaReader::window() {
    const std::size_t dots = rest_.find("..");
    const std::size_t close = rest_.find(']');
    if (close == std::string_view::npos || dots > close) fail("a window is written [5min..6min]");
    const auto time = [](std::string_view text, Duration otherwise) {
        return text.find_first_not_of(' ') == std::string_view::npos ? otherwise : parse_time(text);
    };
    const Span span{time(rest_.substr(0, dots), 0ns), time(rest_.substr(dots + 2, close - dots - 2), never)};
    if (span.length() <= 0ns) fail("the window must end after it starts");
    rest_.remove_prefix(close + 1);
    return span;
}

}  // namespace jvmsim
