#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "study/evidence/java_text.hpp"
#include "study/gclog/record.hpp"

namespace jvmsim::evidence {

/// Reads the output of jstack, `jcmd Thread.print` and `kill -3`. Each thread in each dump is one sample.
class ThreadDumps {
public:
    /// `blocked` on a class loader's lock, or `searching` for a class. `idle` in its pool, or `waiting` for anything
    /// else.
    enum class Doing : std::uint8_t { blocked, searching, logging, computing, waiting, idle };

    /// Threads whose names differ only in their digits.
    struct Pool {
        std::array<double, 6> samples{};
        /// Of the samples that log an exception or wait for a class.
        Traces traces;
        double in_log4j = 0;
        /// Blocked on a loader itself, not on a name's lock.
        double on_whole_loader = 0;

        [[nodiscard]] double operator[](Doing doing) const { return samples[static_cast<std::size_t>(doing)]; }
    };

    /// Returns whether the line is part of a dump.
    bool read(std::string_view line);
    void end_file();

    /// The pool that is busiest with loaders and logging, if any is.
    [[nodiscard]] const std::pair<const std::string, Pool>* troubled_pool() const;

    Count dumps = 0;
    /// When the first and the last were taken.
    std::optional<Span> taken;
    /// Of all threads.
    Traces traces;

private:
    struct Thread {
        std::string pool;
        std::string state{};
        std::string lock{};
        Trace trace{};
        bool in_log4j = false;
        bool loads_class = false;
        bool idle = false;
        bool in_socket = false;
    };

    void read_frame(std::string_view frame);
    void end_thread();

    std::map<std::string, Pool> pools_;
    std::optional<Thread> thread_;
    bool inside_ = false;
    /// A dump's time is on the line before it.
    std::optional<Duration> last_time_;
};

}  // namespace jvmsim::evidence
