#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/sweep/setting.hpp"

namespace jvmsim {

/// Something that varies, and the values that it takes.
struct Axis {
    enum class Kind : std::uint8_t { flag, property, parameter, jdk, collector, variant, cpus, memory, duration, seed };

    struct Value {
        /// As a person would type it: "256m", "true", "g1".
        std::string text;
        /// For programs: a flag's number in full, and otherwise the text.
        std::string plain;
        /// Where it lies on the axis, if values have an order.
        std::optional<double> number{};
    };

    /// The value that takes a flag or a property away.
    static constexpr const char* unset = "default";

    /// "Xmx" or, for flags that move together, "Xms+Xmx".
    std::string name;
    Kind kind = Kind::parameter;
    std::vector<Value> values{};

    /// An axis with no values yet. The name may be typed with its dashes. Throws BadInput if it means nothing.
    static Axis named(const std::string& name, const ScenarioFile& file);
    /// The same where the scenario is not at hand, so that any other name counts as a parameter.
    static Axis named(const std::string& name);

    /// Reads NAME=a,b,c, where each item is a value, a range (see `expand_range`) or `all`. Throws BadInput.
    static Axis parse(const std::string& text, const ScenarioFile& file, std::size_t usual_count);

    /// Throws BadInput if the axis cannot have such a value.
    [[nodiscard]] Value value_of(const std::string& text) const;
    void apply(const Value& value, Setting& setting) const;

    /// The positions of the values that have a number, from the least to the greatest.
    [[nodiscard]] std::vector<std::size_t> in_order() const;
    /// The flags, properties or other things that it sets: "MaxHeapSize" for Xmx.
    [[nodiscard]] std::vector<std::string> targets() const;
};

/// Throws BadInput if two axes set the same thing.
void require_distinct(const std::vector<Axis>& axes);

}  // namespace jvmsim
