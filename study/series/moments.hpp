#pragma once

#include <deque>
#include <string>
#include <vector>

#include "models/events.hpp"

namespace jvmsim {

/// Single events that a chart marks and a reader may ask about: pauses, moves of the mark, errors, queues.
///
/// They are grouped by kind and cause. Past the limit, the largest group keeps only the weightiest event of each
/// bucket of time. So a rare Full GC stays among a million young collections, and so does the longest of those.
class Moments {
public:
    enum class Kind : std::uint8_t { young, mixed, full, phase, stall, mark, error, blocked, unload, held };

    struct Moment {
        Span when;
        Event event;
        Count weight = 0;
        /// How many events it stands for, itself included.
        Count events = 1;
    };
    struct Group {
        Kind kind;
        /// What a kept event's `cause` or `loader` points to, so it outlives the scenario or the log.
        std::string cause;
        Duration first{};
        Duration bucket{};
        Count events = 0;
        Duration total{};
        std::vector<Moment> kept{};
    };

    explicit Moments(std::size_t limit) : limit_(limit) {}
    Moments(const Moments&) = delete;
    Moments& operator=(const Moments&) = delete;

    void add(Kind kind, std::string_view cause, Span when, const Event& event, Count weight);

    [[nodiscard]] const std::deque<Group>& groups() const { return groups_; }

private:
    Group& group_of(Kind kind, std::string_view cause);
    void thin();

    std::size_t limit_;
    std::size_t size_ = 0;
    std::deque<Group> groups_;
};

}  // namespace jvmsim
