#pragma once

#include <fmt/format.h>

#include <iosfwd>
#include <memory>
#include <utility>

#include "models/events.hpp"
#include "models/flags/launch.hpp"

namespace jvmsim::gclog::writer {

/// A time with a fixed number of decimals, written from integers: most of a log's figures are these.
struct Decimal {
    Count value;
    int decimals;
};

Decimal in_seconds(Duration time, int decimals);
Decimal in_millis(Duration time, int decimals = 3);

/// What the logs of all formats share: the buffer, and which events reach them.
class Log : public Observer {
public:
    Log(const Scenario& scenario, std::ostream& out);

    void on(Span when, const Event& event) final;

protected:
    virtual void begin() = 0;
    virtual void pause(Span when, const Pause& pause) = 0;
    virtual void phase(Duration /*time*/, PhaseBegan::Phase /*phase*/) {}
    virtual void cycle_ended(Duration /*time*/, const CycleEnded& /*cycle*/) {}
    virtual void stall(Span /*when*/) {}
    /// `heap` is what a JVM prints as it exits. It is empty for one that was killed.
    virtual void end(Duration time, Outcome outcome, const std::vector<std::string>& heap) = 0;

    template <class... Values>
    void put(fmt::format_string<Values...> format, Values&&... values) {
        fmt::vformat_to(fmt::appender(text_), format, fmt::make_format_args(values...));
    }
    void append(std::string_view text) { text_.append(text); }

    [[nodiscard]] bool is(CollectorKind collector) const { return jvm.collector == collector; }
    [[nodiscard]] bool has_permgen() const { return jvm.jdk->metadata == JdkProfile::Metadata::permgen; }
    [[nodiscard]] const JdkProfile::Wording& wording() const { return jvm.jdk->wording; }

    const JvmSpec machine;
    const Launch jvm;
    /// As of the last event that told it.
    MetaspaceUsage metaspace;
    /// The end of the last pause or concurrent phase that has been logged for the cycle under way.
    Duration phase_start{};

private:
    void flush();

    std::ostream& out_;
    Duration duration_;
    Duration latest_{};
    fmt::memory_buffer text_;
};

/// Logs give the capacity of a young generation, and of its heap, without the empty survivor space.
struct Capacities {
    Bytes young;
    Bytes old;
    Bytes heap;
};

Capacities capacities_of(const HeapUsage& heap, CollectorKind collector);

struct GenerationNames {
    std::string_view young;
    std::string_view old;
};

/// Of Serial, Parallel or CMS.
GenerationNames generation_names(const Launch& jvm);

/// The lines that begin with "Heap".
std::vector<std::string> heap_at_exit(const Launch& jvm, const HeapUsage& heap, const MetaspaceUsage& metaspace);

/// The lowest address of the heap.
std::uint64_t heap_base(const Launch& jvm);

std::unique_ptr<Log> classic_generations(const Scenario& scenario, std::ostream& out);
std::unique_ptr<Log> classic_g1(const Scenario& scenario, std::ostream& out);
std::unique_ptr<Log> unified_generations(const Scenario& scenario, std::ostream& out);
std::unique_ptr<Log> unified_g1(const Scenario& scenario, std::ostream& out);
std::unique_ptr<Log> unified_zgc(const Scenario& scenario, std::ostream& out);
std::unique_ptr<Log> unified_shenandoah(const Scenario& scenario, std::ostream& out);

}  // namespace jvmsim::gclog::writer

template <>
struct fmt::formatter<jvmsim::gclog::writer::Decimal> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }
    static format_context::iterator format(jvmsim::gclog::writer::Decimal number, format_context& context);
};
