#include "study/explain/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "models/simulate.hpp"
#include "study/bad_input.hpp"
#include "study/explain/event.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Topic = Answer::Topic;

constexpr std::size_t most_events = 100'000;

/// Adds up the waiting at each loader, and finds when there was most of it.
class Queues final : public Observer {
public:
    struct Queue {
        Span when;
        ThreadsBlocked total;
    };

    void on(Span when, const Event& event) override {
        const auto* const blocked = std::get_if<ThreadsBlocked>(&event);
        if (blocked == nullptr || when.length() == 0ns) return;
        auto& [all, total] =
            by_loader.try_emplace(blocked->loader, Queue{when, {blocked->loader, blocked->lock_per_name, 0ns, 0}})
                .first->second;
        all.to = when.to;
        total.thread_time += blocked->thread_time;
        total.peak = std::max(total.peak, blocked->peak);
        const double waiting = std::min(ratio(blocked->thread_time, when.length()), real(blocked->peak));
        if (waiting <= most_) return;
        most_ = waiting;
        worst = when.from + when.length() / 2;
    }

    std::map<std::string_view, Queue> by_loader;
    std::optional<Duration> worst;

private:
    double most_ = 0;
};

/// Keeps the events that a question is about, and no others.
class Picker final : public Observer {
public:
    struct Picked {
        Span when;
        Event event;
        Count events = 1;
    };

    Picker(const Question& question, Duration end) : question_(question), end_(end) {}

    void on(Span when, const Event& event) override {
        if (const auto* const started = std::get_if<RunStarted>(&event))
            first_mark = started->metaspace.high_water_mark;
        if (when.from > end_) return;
        if (const auto* const pause = std::get_if<Pause>(&event)) {
            note({when, event},
                 {event.index(), static_cast<int>(pause->kind), pause->cause, pause->starts_cycle ? pause->trigger : "",
                  static_cast<int>(pause->reason.rule), pause->starts_cycle, pause->ran_out_of_space,
                  pause->survivors_overflowed, pause->kind == Pause::Kind::full && pause->clears_soft_references});
        } else if (const auto* const move = std::get_if<MarkMoved>(&event)) {
            note({when, event}, {event.index(), static_cast<int>(move->rule), "", "", 0, false, false, false, false});
        } else if (std::holds_alternative<OutOfMemory>(event) || std::holds_alternative<AllocationStall>(event)) {
            note({when, event}, {event.index(), 0, "", "", 0, false, false, false, false});
        }
    }

    [[nodiscard]] std::vector<Picked> picked() const {
        std::vector<Picked> all = nearest_;
        if (distance(chain_) < distance(nearest_)) all = chain_;
        for (const auto& [kind, last] : last_of_kind_) all.push_back(last);
        all.insert(all.end(), others_.begin(), others_.end());
        std::ranges::stable_sort(all, {}, &Picked::when);
        return all;
    }

    Bytes first_mark = 0;
    bool too_many = false;

private:
    /// Events of one kind have the same explanation, but for its numbers.
    using Kind = std::tuple<std::size_t, int, std::string_view, std::string_view, int, bool, bool, bool, bool>;

    void note(Picked next, const Kind& kind) {
        const Topic topic = std::holds_alternative<MarkMoved>(next.event) ? Topic::mark : Topic::collections;
        if (question_.every_event) {
            if (!question_.topics.empty() && std::ranges::count(question_.topics, topic) == 0) return;
            too_many = others_.size() == most_events;
            if (!too_many) others_.push_back(std::move(next));
        } else if (!question_.at) {
            if (const auto last = last_of_kind_.find(kind); last != last_of_kind_.end())
                next.events += last->second.events;
            last_of_kind_.insert_or_assign(kind, std::move(next));
        } else if (topic == Topic::mark) {
            if (next.when.from <= *question_.at + 1ms) others_ = {std::move(next)};
        } else {
            // Pauses that follow each other at once are the steps of one attempt, and are told together.
            if (!chain_.empty() && (next.when.from != chain_.back().when.to || chain_.size() == 8)) {
                if (distance(chain_) < distance(nearest_)) nearest_ = chain_;
                chain_.clear();
            }
            chain_.push_back(std::move(next));
        }
    }

    [[nodiscard]] Duration distance(const std::vector<Picked>& chain) const {
        if (chain.empty() || !question_.at) return never;
        return std::max({chain.front().when.from - *question_.at, *question_.at - chain.back().when.to, 0ns});
    }

    const Question& question_;
    Duration end_;
    std::map<Kind, Picked> last_of_kind_;
    std::vector<Picked> others_;
    std::vector<Picked> chain_;
    std::vector<Picked> nearest_;
};

Answer unmoved_mark(const Launch& jvm, Bytes mark) {
    if (jvm.jdk->metadata == JdkProfile::Metadata::permgen) {
        return {Topic::mark, 0ns, "There is no high-water mark",
                fmt::format("This JDK keeps classes in PermGen, which grows as far as MaxPermSize, {}.",
                            format_size(jvm.flags.integer("MaxPermSize")))};
    }
    const Bytes first = jvm.flags.integer("MetaspaceSize");
    return {Topic::mark, 0ns, fmt::format("The mark stays at {}", format_size(mark)),
            fmt::format("Its first value is MetaspaceSize, {}{}. It moves when a class does not fit below it, and "
                        "after a collection that can unload classes.",
                        format_size(first), mark == first ? "" : ", which start-up has already outgrown")};
}

}  // namespace

std::optional<Duration> time_of_longest_queue(const Scenario& scenario) {
    Queues queues;
    simulate(scenario, {&queues});
    return queues.worst;
}

std::vector<Answer> explain_run(const Scenario& scenario, const Question& question) {
    const auto asked = [&](Topic topic) {
        return question.topics.empty() || std::ranges::count(question.topics, topic) > 0;
    };
    const Launch jvm = launch(scenario.jvm);
    Picker picker(question, scenario.duration);
    Queues queues;
    const Metrics metrics = simulate(scenario, {&picker, &queues});
    if (picker.too_many) {
        throw BadInput(
            fmt::format("the run has over {} events to explain; shorten it with --duration, or ask about one with --at",
                        format_count(most_events)));
    }

    std::vector<Answer> answers;
    const auto add = [&](const std::vector<Answer>& more) { answers.insert(answers.end(), more.begin(), more.end()); };
    const auto lacks = [&](Topic topic) { return std::ranges::count(answers, topic, &Answer::topic) == 0; };
    for (const auto& [when, event, events] : picker.picked()) {
        answers.push_back({std::holds_alternative<MarkMoved>(event) ? Topic::mark : Topic::collections, when.from,
                           headline(event), explain(when, event, &jvm), events});
    }
    if (lacks(Topic::collections))
        answers.push_back(
            {Topic::collections, 0ns, "Nothing is collected", "No space fills, and nothing asks for a collection."});
    if (lacks(Topic::mark)) answers.push_back(unmoved_mark(jvm, picker.first_mark));
    if (asked(Topic::loaders)) add(explain_loaders(scenario, run_to(scenario, question.at.value_or(never))));
    if (asked(Topic::locks) && queues.worst) {
        for (const auto& [loader, queue] : queues.by_loader) {
            if (!question.at)
                answers.push_back({Topic::locks, queue.when.from, fmt::format("Threads queue at loader \"{}\"", loader),
                                   explain(queue.when, queue.total, &jvm)});
        }
        add(explain_locks(scenario, run_to(scenario, question.at.value_or(*queues.worst))));
    }
    if (lacks(Topic::locks) && !metrics["loader_blocked_s"])
        answers.push_back({Topic::locks, 0ns, "The evidence cannot tell",
                           "A GC log shows no threads. Give `jvmsim fit` some thread dumps too."});
    if (lacks(Topic::locks))
        answers.push_back({Topic::locks, 0ns, "No thread ever waits for a loader",
                           "Threads meet at a loader's lock only while they search it for classes at the same time."});
    std::erase_if(answers, [&](const Answer& answer) { return !asked(answer.topic); });
    std::ranges::stable_sort(answers, {}, &Answer::topic);
    return answers;
}

}  // namespace jvmsim
