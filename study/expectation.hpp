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

/// A claim about metrics, such as `base.loader_blocked_s > 10 * native.loader_blocked_s`.
///
///     claim   = outcome ("==" | "!=") name | sum (comparison sum)+ | sum "within" percent "of" sum
///     sum     = product (("+" | "-") product)*
///     product = atom (("*" | "/") atom)*
///     atom    = number unit? | (variant ".")? metric ("[" time ".." time "]")? | "(" sum ")" | "-" atom
class Expectation {
public:
    /// Throws BadInput with the cause.
    Expectation(std::string text, const std::vector<std::string>& variants);

    struct Verdict {
        bool holds;
        /// The claim with its values filled in, or why it has none.
        std::string detail;
    };

    using Source = std::function<const Metrics&(const Reading&)>;

    [[nodiscard]] Verdict evaluate(const Source& source) const;

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
    /// It claims that a variant does not complete.
    [[nodiscard]] bool expects_failure() const {
        return outcome_ && (outcome_ == Outcome::completed) != (comparisons_.front() == "==");
    }

private:
    class Parser;
    struct Term;

    std::string text_;
    std::vector<Reading> readings_;
    std::vector<std::shared_ptr<const Term>> sides_;
    std::vector<std::string> comparisons_;
    std::optional<Outcome> outcome_;
    double tolerance_ = 0;
};

}  // namespace jvmsim
