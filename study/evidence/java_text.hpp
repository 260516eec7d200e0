#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "sim/units.hpp"

// What thread dumps and application logs have in common.
namespace jvmsim::evidence {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The time of day near the start of a line, as in "2024-05-01 13:04:05,123". With a date in that form it counts from
/// 1970, and otherwise from midnight.
std::optional<Duration> time_in(std::string_view line);

/// One stack.
struct Trace {
    Count frames = 0;
    /// Reflective calls through native code or a method handle.
    Count other_calls = 0;
    /// The numbers of its GeneratedMethodAccessor classes.
    std::vector<Count> accessors{};

    /// What follows "at ".
    void add(std::string_view frame);
};

/// Sums over stacks.
struct Traces {
    double count = 0;
    double frames = 0;
    double other_calls = 0;
    double accessor_calls = 0;
    std::set<Count> accessors{};

    void add(const Trace& trace);
};

}  // namespace jvmsim::evidence
