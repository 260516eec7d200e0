#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/snapshot.hpp"

namespace jvmsim {

/// One thing that happened in a run, or one state that it was in, and the rule behind it.
struct Answer {
    enum class Topic : std::uint8_t { collections, mark, loaders, locks };

    Topic topic;
    Duration time;
    std::string headline;
    std::string text;
    /// How many events of its kind it stands for.
    Count events = 1;
    /// Paths from a root, one a line.
    std::vector<std::string> paths{};
};

inline constexpr std::array<std::string_view, 4> answer_topics{"collections", "mark", "loaders", "locks"};

struct Question {
    /// All of them, if empty.
    std::vector<Answer::Topic> topics{};
    /// The collection nearest to this time, the mark's last move by then, and the loaders and locks of that moment.
    /// Otherwise the last of each kind of event, the loaders at the end, and the locks at their worst.
    std::optional<Duration> at{};
    /// Every collection and every move of the mark.
    bool every_event = false;
};

/// By topic, and then in order of time. Each topic asked about has at least one answer. Throws BadInput if
/// `every_event` would be too many.
std::vector<Answer> explain_run(const Scenario& scenario, const Question& question);

/// What keeps each group of loaders alive, and why its dead ones are still there.
std::vector<Answer> explain_loaders(const Scenario& scenario, const Snapshot& snapshot);

/// Who holds each lock that threads wait for.
std::vector<Answer> explain_locks(const Scenario& scenario, const Snapshot& snapshot);

/// When most threads wait for loaders' locks, if any ever do.
std::optional<Duration> time_of_longest_queue(const Scenario& scenario);

/// "requests-1", "requests-2" and so on, for each of a snapshot's threads.
std::vector<std::string> thread_names(const Scenario& scenario, const Snapshot& snapshot);

}  // namespace jvmsim
