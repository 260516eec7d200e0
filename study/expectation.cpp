#include "study/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "models/spelling.hpp"
#include "study/bad_input.hpp"
#include "study/quantities.hpp"

namespace jvmsim {

using Unit = MetricSpec::Unit;

struct Expectation::Term {
    /// '#' is a number and 'm' a metric; the others are operators.
    char kind;
    double number = 0;
    Reading reading{};
    std::size_t metric = 0;
    std::shared_ptr<const Term> left{};
    std::shared_ptr<const Term> right{};
    /// None for a bare number or a mixed product, which may be compared with anything.
    std::optional<Unit> unit{};

    [[nodiscard]] std::optional<double> value(const Source& source) const {
        if (kind == '#') return number;
        if (kind == 'm') return source(reading).values[metric];
        const std::optional<double> a = left->value(source);
        const std::optional<double> b = right->value(source);
        if (!a || !b || (kind == '/' && *b == 0)) return std::nullopt;
        return kind == '+' ? *a + *b : kind == '-' ? *a - *b : kind == '*' ? *a * *b : *a / *b;
    }
};

class Expectation::Parser {
public:
    Parser(Expectation& target, const std::vector<std::string>& variants)
        : target_(target), variants_(variants), rest_(target.text_) {}

    void claim() {
        if (rest_.size() > 1000) throw BadInput("an expectation may have 1,000 characters at most");
        if (!outcome_claim()) comparison_claim();
        if (!at_end()) fail("the claim ends before this");
        if (target_.readings_.empty()) throw BadInput("it names no metric, so it checks nothing");
    }

private:
    using TermPtr = std::shared_ptr<const Term>;

    [[noreturn]] void fail(std::string_view cause) const {
        throw BadInput(rest_.empty() ? fmt::format("at the end: {}", cause)
                                     : fmt::format("at \"{:.30}\": {}", rest_, cause));
    }

    bool at_end() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty();
    }

    bool take(std::string_view token) {
        if (at_end() || !rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    std::string_view next_word() {
        at_end();
        const auto* const end =
            std::ranges::find_if_not(rest_, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
        return {rest_.begin(), end};
    }

    std::string variant() {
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

    bool starts_with_name() {
        return !at_end() && (std::isalpha(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '_');
    }

    bool outcome_claim() {
        const std::string_view start = rest_;
        const Reading reading{variant()};
        if (next_word() != "outcome") {
            rest_ = start;
            return false;
        }
        take("outcome");
        const bool equal = take("==");
        if (!equal && !take("!=")) fail("an outcome is compared with == or !=");
        const std::string_view quote = take("\"") ? "\"" : take("'") ? "'" : "";
        const std::string_view name = next_word();
        const auto* const found = std::ranges::find(outcome_names, name);
        if (found == outcome_names.end()) {
            throw BadInput(fmt::format("unknown outcome \"{}\"; {}", name,
                                       spelling_hint(name, {outcome_names.begin(), outcome_names.end()})));
        }
        take(name);
        if (!quote.empty() && !take(quote)) fail("the quote is not closed");
        target_.outcome_ = static_cast<Outcome>(found - outcome_names.begin());
        target_.comparisons_.emplace_back(equal ? "==" : "!=");
        target_.readings_.push_back(reading);
        return true;
    }

    void comparison_claim() {
        target_.sides_.push_back(sum());
        if (take("within")) {
            target_.tolerance_ = number()->number;
            if (!take("of")) fail("write \"within 10% of\"");
            return add_side("within");
        }
        static constexpr std::array<std::string_view, 6> signs{"==", "!=", "<=", ">=", "<", ">"};
        while (true) {
            const auto* const sign = std::ranges::find_if(signs, [&](std::string_view token) { return take(token); });
            if (sign == signs.end()) break;
            add_side(*sign);
        }
        if (target_.comparisons_.empty()) fail("expected one of == != < <= > >= within");
    }

    void add_side(std::string_view comparison) {
        target_.comparisons_.emplace_back(comparison);
        target_.sides_.push_back(sum());
        common_unit(*target_.sides_.end()[-2], *target_.sides_.back());
    }

    static std::optional<Unit> common_unit(const Term& a, const Term& b) {
        static constexpr std::array<std::string_view, 4> names{"a count", "a size", "a time", "a share"};
        if (a.unit && b.unit && a.unit != b.unit) {
            throw BadInput(fmt::format("it compares or adds {} and {} (k, m and g are sizes; minutes are min)",
                                       names[static_cast<std::size_t>(*a.unit)],
                                       names[static_cast<std::size_t>(*b.unit)]));
        }
        return a.unit ? a.unit : b.unit;
    }

    static TermPtr combine(char kind, const TermPtr& left, const TermPtr& right) {
        const auto scales = [](const Term& term) {
            return term.kind == '#' && (!term.unit || term.unit == Unit::share);
        };
        std::optional<Unit> unit;
        if (kind == '+' || kind == '-') {
            unit = common_unit(*left, *right);
        } else if (scales(*right)) {
            unit = left->unit;
        } else if (kind == '*' && scales(*left)) {
            unit = right->unit;
        }
        return std::make_shared<Term>(Term{.kind = kind, .left = left, .right = right, .unit = unit});
    }

    TermPtr chain(std::string_view operators, TermPtr (Parser::*operand)()) {
        TermPtr term = (this->*operand)();
        while (!at_end() && operators.find(rest_[0]) != std::string_view::npos) {
            const char kind = rest_[0];
            rest_.remove_prefix(1);
            term = combine(kind, term, (this->*operand)());
        }
        return term;
    }

    TermPtr sum() { return chain("+-", &Parser::product); }
    TermPtr product() { return chain("*/", &Parser::atom); }

    TermPtr atom() {
        if (take("-")) return combine('-', std::make_shared<Term>(Term{'#'}), atom());
        if (take("(")) {
            TermPtr inner = sum();
            if (!take(")")) fail("expected )");
            return inner;
        }
        const bool names_variant = std::ranges::any_of(variants_, [&](const std::string& name) {
            return rest_.starts_with(name + ".") && rest_.size() > name.size() + 1 &&
                   std::isalpha(static_cast<unsigned char>(rest_[name.size() + 1])) != 0;
        });
        return starts_with_name() || names_variant ? metric() : number();
    }

    TermPtr number() {
        at_end();
        Term term{'#'};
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
        return std::make_shared<Term>(term);
    }

    TermPtr metric() {
        Term term{.kind = 'm', .reading = {variant()}};
        const std::string_view name = next_word();
        const auto row = row_named(metric_table, name);
        if (!row) {
            std::vector<std::string> names{"outcome"};
            for (const MetricSpec& known : metric_table) names.emplace_back(known.name);
            throw BadInput(name == "outcome"
                               ? "write `outcome == completed`, with the outcome first and alone"
                               : fmt::format("unknown metric \"{}\"; {}", name, spelling_hint(name, names)));
        }
        take(name);
        term.metric = *row;
        term.unit = metric_table[*row].unit;
        if (take("[")) term.reading.window = window();
        target_.readings_.push_back(term.reading);
        return std::make_shared<Term>(term);
    }

    Span window() {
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

    Expectation& target_;
    const std::vector<std::string>& variants_;
    std::string_view rest_;
};

Expectation::Expectation(std::string text, const std::vector<std::string>& variants) : text_(std::move(text)) {
    Parser(*this, variants).claim();
}

Expectation::Verdict Expectation::evaluate(const Source& source) const {
    if (outcome_) {
        const Outcome actual = source(readings_.front()).outcome;
        return {(actual == *outcome_) == (comparisons_.front() == "=="), fmt::format("it is {}", name_of(actual))};
    }
    Unit unit = Unit::count;
    std::vector<double> values;
    for (const auto& side : sides_) {
        const std::optional<double> value = side->value(source);
        if (!value) return {false, "a figure is null: the run cannot tell it, or it divides by zero"};
        values.push_back(*value);
        unit = side->unit.value_or(unit);
    }
    Verdict verdict{true, format_metric(values[0], unit)};
    for (std::size_t i = 0; i < comparisons_.size(); ++i) {
        const std::string& sign = comparisons_[i];
        const double a = values[i];
        const double b = values[i + 1];
        const bool equal = std::abs(a - b) <= std::max(tolerance_, 1e-12) * std::abs(b);
        const bool holds = equal ? sign == "within" || (sign.ends_with('=') && sign != "!=")
                                 : sign == "!=" || sign.starts_with(a < b ? '<' : '>');
        verdict.holds = verdict.holds && holds;
        verdict.detail += fmt::format(" {} {}", sign == "within" ? "against" : sign, format_metric(b, unit));
    }
    return verdict;
}

}  // namespace jvmsim
