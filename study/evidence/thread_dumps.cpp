#include "study/evidence/thread_dumps.hpp"

#include <algorithm>

#include "study/gclog/cursor.hpp"

namespace jvmsim::evidence {
namespace {

using Doing = ThreadDumps::Doing;

constexpr std::size_t most_pools = 1000;

std::string pool_of(std::string_view name) {
    std::string pool;
    for (const char letter : name.substr(0, 80)) {
        if (!gclog::is_digit(letter)) {
            pool += letter;
        } else if (!pool.ends_with('*')) {
            pool += '*';
        }
    }
    return pool;
}

}  // namespace

bool ThreadDumps::read(std::string_view line) {
    if (line.starts_with("Full thread dump")) {
        end_thread();
        ++dumps;
        if (last_time_) {
            taken = Span{std::min(*last_time_, taken ? taken->from : never),
                         std::max(*last_time_, taken ? taken->to : 0ns)};
        }
        return inside_ = true;
    }
    if (!inside_) {
        last_time_ = line.size() < 24 ? time_in(line) : std::nullopt;
        return false;
    }
    gclog::Cursor text{line};
    if (line.starts_with('"')) {
        end_thread();
        thread_ = Thread{pool_of(line.substr(1, line.find('"', 1) - 1))};
    } else if (line.starts_with("JNI global ref")) {
        // A report of deadlocks may follow, and repeats some of the threads.
        end_file();
    } else if (!thread_) {
        last_time_ = time_in(line);
    } else if (text.spaces().take("java.lang.Thread.State: ")) {
        thread_->state = text.rest.substr(0, text.rest.find(' '));
    } else if (text.take("at ")) {
        read_frame(text.rest);
    } else if (text.take("- waiting to lock ") && text.pass("(a ")) {
        thread_->lock = text.rest.substr(0, text.rest.find(')'));
    } else if (text.rest.empty() || gclog::is_digit(line.front())) {
        end_thread();
        last_time_ = time_in(line);
    }
    return true;
}

void ThreadDumps::read_frame(std::string_view frame) {
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return contains(frame, part); });
    };
    Thread& thread = *thread_;
    if (thread.trace.frames == 0)
        thread.in_socket =
            has({"socketRead", "socketAccept", "Net.poll", "Net.accept", "EPoll", "accept0", "Dispatcher.read0"});
    thread.loads_class = thread.loads_class || has({"Loader.loadClass(", "LoaderBase.loadClass(", "Class.forName"});
    thread.idle = thread.idle || has({"ThreadPoolExecutor.getTask(", ".idleJobPoll(", "ForkJoinPool.awaitWork("});
    if (frame.starts_with("org.apache.logging.log4j.") || frame.starts_with("ch.qos.logback.")) {
        // The exception's own stack starts below the logger's frames.
        thread.in_log4j = true;
        thread.trace = {.frames = 1};
        return;
    }
    thread.trace.add(frame);
}

void ThreadDumps::end_thread() {
    if (!thread_) return;
    const Thread thread = std::move(*thread_);
    thread_.reset();
    if (thread.trace.frames == 0) return;
    traces.add(thread.trace);
    if (pools_.size() >= most_pools && !pools_.contains(thread.pool)) return;
    const bool runs = thread.state == "RUNNABLE" && !thread.in_socket;
    const bool blocked = thread.state == "BLOCKED";
    // Those that queue for an appender are the logger's own contention, which is not modelled.
    if (blocked && thread.in_log4j && !thread.loads_class) return;
    const Doing doing = thread.loads_class && blocked ? Doing::blocked
                        : thread.loads_class          ? Doing::searching
                        : thread.idle                 ? Doing::idle
                        : !runs                       ? Doing::waiting
                        : thread.in_log4j             ? Doing::logging
                                                      : Doing::computing;
    Pool& pool = pools_[thread.pool];
    ++pool.samples[static_cast<std::size_t>(doing)];
    if (doing > Doing::logging) return;
    pool.traces.add(thread.trace);
    if (thread.in_log4j) ++pool.in_log4j;
    if (doing == Doing::blocked && contains(thread.lock, "Loader")) ++pool.on_whole_loader;
}

void ThreadDumps::end_file() {
    end_thread();
    inside_ = false;
    last_time_.reset();
}

const std::pair<const std::string, ThreadDumps::Pool>* ThreadDumps::troubled_pool() const {
    const auto busiest =
        std::ranges::max_element(pools_, {}, [](const auto& each) { return each.second.traces.count; });
    return busiest != pools_.end() && busiest->second.traces.count > 0 ? &*busiest : nullptr;
}

}  // namespace jvmsim::evidence
