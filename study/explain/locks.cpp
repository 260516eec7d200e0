#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "study/explain/answers.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// More locks than this have queues only where each is short.
constexpr std::size_t most_locks = 5;

struct Queue {
    ThreadState::Lock lock;
    std::size_t holder = 0;
    Count waiting = 0;
};

std::string search_of(const ThreadState& thread) {
    if (std::holds_alternative<LogException>(thread.step->action)) {
        return "It is logging an exception whose stack has a generated accessor's frame. log4j looks for that class to "
               "print its jar, and never finds it, because it is in a DelegatingClassLoader of its own.";
    }
    return std::get<FindClass>(thread.step->action).found_in ? "It is looking a class up by name."
                                                             : "It is looking for a class that no loader has.";
}

}  // namespace

std::vector<std::string> thread_names(const Scenario& scenario, const Snapshot& snapshot) {
    std::vector<Count> numbers(scenario.activities.size());
    std::vector<std::string> names;
    names.reserve(snapshot.threads.size());
    for (const ThreadState& thread : snapshot.threads)
        names.push_back(fmt::format("{}-{}", scenario.activities[thread.activity].name, ++numbers[thread.activity]));
    return names;
}

std::vector<Answer> explain_locks(const Scenario& scenario, const Snapshot& snapshot) {
    std::map<ThreadState::Lock, Queue> by_lock;
    for (std::size_t index = 0; index < snapshot.threads.size(); ++index) {
        const ThreadState& thread = snapshot.threads[index];
        for (const ThreadState::Lock& lock : thread.locks) {
            Queue& queue = by_lock.try_emplace(lock, Queue{lock}).first->second;
            const bool waits = thread.blocked && &lock == &thread.locks.back();
            queue.waiting += waits ? 1 : 0;
            if (!waits) queue.holder = index;
        }
    }
    std::vector<Queue> queues;
    for (const auto& [lock, queue] : by_lock) {
        if (queue.waiting > 0) queues.push_back(queue);
    }
    if (queues.empty()) {
        return {{Answer::Topic::locks, snapshot.time, "No thread waits at this moment",
                 "Queues come and go, so a single thread dump can miss them."}};
    }
    std::ranges::stable_sort(queues, std::greater<>(), &Queue::waiting);

    const std::vector<std::string> names = thread_names(scenario, snapshot);
    std::vector<Answer> answers;
    for (const auto& [lock, holder, waiting] : std::span(queues).first(std::min(queues.size(), most_locks))) {
        const LoaderSpec& loader = scenario.loaders[lock.loader];
        const ThreadState& thread = snapshot.threads[holder];
        const auto waiter = std::ranges::find_if(snapshot.threads, [&, wanted = lock](const ThreadState& each) {
            return each.blocked && each.locks.back() == wanted;
        });
        std::string text = fmt::format("{} {} BLOCKED behind it. {}", format_count(waiting, "thread", "threads"),
                                       waiting == 1 ? "is" : "are", search_of(thread));
        if (thread.blocked)
            text += fmt::format(" It keeps this lock while it waits in turn for that of \"{}\".",
                                scenario.loaders[thread.locks.back().loader].name);
        text += fmt::format(
            " One search{} holds the lock for {}, so at most {} a second get through, however many threads and CPUs "
            "there are.",
            loader.jars > 0 ? fmt::format(" of {}", format_count(loader.jars, "jar", "jars")) : "",
            format_time(waiter->hold), format_count(whole(1 / std::max(seconds(waiter->hold), 1e-9))));
        answers.push_back(
            {Answer::Topic::locks, snapshot.time,
             fmt::format("\"{}\" holds {} of loader \"{}\"", names[holder],
                         loader.parallel_capable ? "the lock for one class name" : "the one lock", loader.name),
             text});
    }
    if (queues.size() > most_locks)
        answers.back().text += fmt::format(" {} shorter queues.", format_count(std::ssize(queues) - Count{most_locks},
                                                                               "more lock has", "more locks have"));
    return answers;
}

}  // namespace jvmsim
