#pragma once

#include "study/gclog/writer/log.hpp"

namespace jvmsim::gclog::writer {

/// The format of JDK 9 and later: "[0.220s][info][gc,start    ] GC(3) Pause Young".
class UnifiedLog : public Log {
public:
    using Log::Log;

protected:
    /// For a line that belongs to no collection.
    static constexpr Count no_id = -1;

    /// The time and the collection of the lines that follow.
    void at(Duration time, Count id);

    template <class... Values>
    void line(std::string_view tags, fmt::format_string<Values...> format, Values&&... values) {
        decorate(tags);
        put(format, std::forward<Values>(values)...);
        append("\n");
    }

    void begin() override;
    void end(Duration time, Outcome outcome, const std::vector<std::string>& heap) override;

    /// The lines of gc,init that tell the version and the machine.
    void machine_lines();
    /// `prefix` is "Heap " or nothing.
    void capacity_lines(std::string_view prefix);
    void metaspace_line(const MetaspaceUsage& before, const MetaspaceUsage& after);
    void cpu_line(Duration length, int workers);
    /// "Pause Remark 8M->8M(15M) 9.928ms".
    void summary_line(std::string_view name, Span when, const Pause& pause);
    /// A pause with no details: its start, its summary and its CPU time.
    void plain_pause(std::string_view name, Span when, const Pause& pause, Count id);

    Count next_id = 0;
    /// Of the concurrent cycle under way.
    Count cycle_id = no_id;

private:
    void version_line();
    void decorate(std::string_view tags);

    fmt::basic_memory_buffer<char, 40> time_;
    fmt::basic_memory_buffer<char, 40> id_;
    /// The JVM pads tags to the widest so far.
    std::size_t tag_width_ = 0;
};

}  // namespace jvmsim::gclog::writer
