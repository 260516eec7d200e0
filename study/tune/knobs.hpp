#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/sweep/axis.hpp"
#include "study/tune/trial.hpp"

namespace jvmsim {

/// One decision of the search: a flag, or a few that go together.
struct Knob {
    /// Ordered values are in ascending order.
    Axis axis;
    bool ordered = false;
    /// The position nearest to what the scenario has.
    int home = 0;
    /// A bit for each collector that it can affect.
    unsigned readers = ~0U;
    /// It may be left as the scenario has it. An axis whose values the user gave may not.
    bool optional = true;
    /// What it adds to a setting beside its axis's own flags, or in their place.
    std::function<void(const Axis::Value&, Setting&)> apply{};

    [[nodiscard]] int size() const { return static_cast<int>(axis.values.size()); }
};

/// For each knob, the position of its value, or `untouched`.
using Choice = std::vector<int>;
inline constexpr int untouched = -1;

/// The settings that a search may try.
class SearchSpace {
public:
    /// `vary` holds NAME=VALUES, or a NAME alone for its usual range. If it is empty, the flags are those that matter
    /// on this JDK, given what happened in `before`. `keep` names flags to leave alone. Throws BadInput.
    SearchSpace(const ScenarioFile& file, const Changes& changes, const Trial& before,
                const std::vector<std::string>& vary, const std::vector<std::string>& keep);

    [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }
    [[nodiscard]] Scenario scenario_at(const Choice& point) const;
    [[nodiscard]] CollectorKind collector_at(const Choice& point) const;

    /// A first point for each collector that may be chosen.
    [[nodiscard]] std::vector<Choice> starts() const;
    /// The point with every size that bounds memory at its largest.
    [[nodiscard]] Choice roomiest(Choice point) const;

    /// What the point changes, as arguments of `compare`: flags, and options such as "--jdk 21". With `knob`, only
    /// that one's part.
    [[nodiscard]] std::vector<std::string> changes_at(const Choice& point, std::optional<std::size_t> knob = {}) const;
    /// All flags at the point, without those that are overridden or dropped.
    [[nodiscard]] std::vector<std::string> line_at(const Choice& point) const;

private:
    [[nodiscard]] Setting setting_at(const Choice& point) const;

    const ScenarioFile& file_;
    Changes changes_;
    std::vector<Knob> knobs_;
};

/// The knobs that matter, and with `all`, those that do not seem to.
std::vector<Knob> usual_knobs(const Scenario& scenario, const Trial& before, bool all);

}  // namespace jvmsim
