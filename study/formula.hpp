#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/metrics.hpp"

namespace jvmsim {

/// A variant's metrics over a window of its run.
struct Reading {
    std::string variant;
    Span window{0ns, never};

    auto operator<=>(const Reading&) const = default;
};

using MetricSource = std::function<const Metrics&(const Reading&)>;

/// Arithmetic over metrics.
///
///     sum     = product (("+" | "-") product)*
///     product = atom (("*" | "/") atom)*
///     atom    = number unit? | (variant ".")? metric ("[" time ".." time "]")? | "(" sum ")" | "-" atom
///
/// Beside the metrics there is `memory`: the peaks of the committed heap and Metaspace, added.
struct Formula {
    /// '#' is a number and 'm' a metric; the others are operators.
    char kind = '#';
    double number = 0;
    Reading reading{};
    std::size_t metric = 0;
    std::shared_ptr<const Formula> left{};
    std::shared_ptr<const Formula> right{};
    /// None for a bare number or a mixed product, which may be compared with anything.
    std::optional<MetricSpec::Unit> unit{};

    /// None if a metric is null, or it divides by zero.
    [[nodiscard]] std::optional<double> value(const MetricSource& source) const;
};

/// A scale on which equal ratios are equal steps, and which still has a zero.
double magnitude(double value, std::optional<MetricSpec::Unit> unit);

/// Reads formulas, and the words around them, from the front of a text. Throws BadInput with the cause.
class FormulaReader {
public:
    /// A metric without a variant is the first one's.
    FormulaReader(std::string_view text, const std::vector<std::string>& variants);

    Formula sum();
    Formula number();
    /// The variant named before a dot, or else the first.
    std::string variant();

    bool at_end();
    bool take(std::string_view token);
    std::string_view next_word();
    /// Takes `outcome` with its variant, if that is what comes next.
    bool take_outcome();
    [[noreturn]] void fail(std::string_view cause) const;

    /// Of all that has been read.
    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }

    /// Throws if the two cannot be compared or added.
    static std::optional<MetricSpec::Unit> common_unit(const Formula& a, const Formula& b);

private:
    Formula chain(std::string_view operators, Formula (FormulaReader::*operand)());
    Formula product();
    Formula atom();
    Formula metric();
    Span window();
    bool starts_with_name();

    std::string_view rest_;
    const std::vector<std::string>& variants_;
    std::vector<Reading> readings_;
};

}  // namespace jvmsim
