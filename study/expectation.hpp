#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/formula.hpp"

namespace jvmsim {

/// A claim about metrics, such as `base.loader_blocked_s > 10 * native.loader_blocked_s`. A sum is a Formula.
///
///     claim = outcome ("==" | "!=") name | sum (comparison sum)+ | sum "within" amount "of" sum
class Expectation {
public:
    /// Throws BadInput with the cause.
    Expectation(std::string text, const std::vector<std::string>& variants);

    struct Verdict {
        bool holds;
        /// The claim with its values filled in, or why it has none.
        std::string detail;
        /// How far it is from holding: about the logarithm of the ratio between its sides. Zero if it holds.
        double shortfall = 0;
    };

    static constexpr const char* no_figure = "a figure is null: the run cannot tell it, or it divides by zero";

    using Source = MetricSource;

    [[nodiscard]] Verdict evaluate(const Source& source) const;

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
    /// It claims that a variant does not complete.
    [[nodiscard]] bool expects_failure() const {
        return outcome_ && (outcome_ == Outcome::completed) != (comparisons_.front() == "==");
    }

private:
    void read_outcome(FormulaReader& reader);
    void read_comparisons(FormulaReader& reader);

    std::string text_;
    std::vector<Reading> readings_;
    std::vector<Formula> sides_;
    std::vector<std::string> comparisons_;
    std::optional<Outcome> outcome_;
    /// Of `within`: a share of the right side, or else an amount.
    double tolerance_ = 0;
    bool tolerance_is_share_ = true;
};

}  // namespace jvmsim
