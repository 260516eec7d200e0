#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/flags/launch.hpp"
#include "study/counters.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// The columns of `jstat` on one JDK under one collector.
class Jstat {
public:
    enum class View : std::uint8_t { gc, gcutil, gccause };

    /// `timestamp` is jstat's -t.
    Jstat(Launch jvm, View view, bool timestamp) : jvm_(std::move(jvm)), view_(view), timestamp_(timestamp) {}

    [[nodiscard]] std::string header() const { return line({}, true); }
    [[nodiscard]] std::string row(const Counters& counters) const { return line(counters, false); }
    /// By column, always with the time. A dash is null.
    [[nodiscard]] Json json(const Counters& counters) const;

private:
    struct Cell {
        std::string_view name;
        /// Before JDK 17, and since.
        int narrow;
        int wide;
        int decimals;
        /// None where the collector has no such counter.
        std::optional<double> value;
    };

    [[nodiscard]] std::string line(const Counters& counters, bool names) const;
    [[nodiscard]] std::vector<Cell> cells(const Counters& counters) const;
    void add_spaces(const Counters& counters, std::vector<Cell>& cells) const;

    Launch jvm_;
    View view_;
    bool timestamp_;
};

}  // namespace jvmsim
