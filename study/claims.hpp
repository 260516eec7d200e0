#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/flags/collector_kind.hpp"
#include "study/expectation.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim {

/// Where a claim is checked. These stand in for the scenario's own JDK and collector, but not for a variant's.
struct Platform {
    std::optional<JdkVersion> jdk{};
    std::optional<CollectorKind> collector{};

    bool operator==(const Platform&) const = default;

    /// "JDK 8, g1", or empty.
    [[nodiscard]] std::string name() const;
};

/// What following a piece of advice does.
enum class Effect : std::uint8_t { holds, no_effect, harms };

inline constexpr std::array<std::string_view, 3> effect_names{"holds", "no effect", "harms"};

/// That the variant `advised` differs from `base` in a way, judged by a figure that the advice is meant to lower.
class AdviceVerdict {
public:
    static constexpr const char* advised = "advised";

    /// Throws BadInput if `measure` is no formula, or names a variant.
    AdviceVerdict(const std::string& measure, Effect effect);

    /// Survival decides first. Then the figure must move by a factor of 1.1, or the advice has no effect.
    [[nodiscard]] Expectation::Verdict evaluate(const MetricSource& source) const;

    [[nodiscard]] Effect effect() const { return effect_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }

private:
    Formula measure_;
    Effect effect_;
    std::string text_;
    std::vector<Reading> readings_;
};

/// One claim on one platform.
struct Claim {
    std::variant<Expectation, AdviceVerdict> test;
    Platform platform;
    std::string because;
    /// "file:line:column".
    std::string place;
    /// It is about what a piece of advice costs.
    bool is_price = false;

    [[nodiscard]] Expectation::Verdict evaluate(const MetricSource& source) const;
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const std::vector<Reading>& readings() const;
};

/// The file's `advice` and `expect`, with each list of JDKs and collectors spelt out. A collector is left out on a
/// JDK that lacks it. Throws BadInput if one cannot be read, names an unknown metric or variant, or applies nowhere.
std::vector<Claim> read_expectations(const ScenarioFile& file);

}  // namespace jvmsim
