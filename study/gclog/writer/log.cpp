#include "study/gclog/writer/log.hpp"

#include <array>
#include <ostream>

#include "sim/overloaded.hpp"
#include "study/gclog/writer/writer.hpp"

fmt::format_context::iterator fmt::formatter<jvmsim::gclog::writer::Decimal>::format(
    jvmsim::gclog::writer::Decimal number, format_context& context) {
    std::array<char, 24> digits{};
    auto* first = digits.end();
    for (int place = 0; place <= number.decimals || number.value > 0; ++place, number.value /= 10) {
        if (place == number.decimals) *--first = '.';
        *--first = static_cast<char>('0' + number.value % 10);
    }
    return std::copy(first, digits.end(), context.out());
}

namespace jvmsim::gclog {
namespace writer {
namespace {

Decimal in_units(Duration time, Count nanos, int decimals) {
    for (int place = 0; place < decimals; ++place) nanos /= 10;
    return {(std::max(time, 0ns).count() + nanos / 2) / nanos, decimals};
}

}  // namespace

Decimal in_seconds(Duration time, int decimals) { return in_units(time, 1'000'000'000, decimals); }
Decimal in_millis(Duration time, int decimals) { return in_units(time, 1'000'000, decimals); }

Log::Log(const Scenario& scenario, std::ostream& out)
    : machine(scenario.jvm), jvm(launch(scenario.jvm)), out_(out), duration_(scenario.duration) {}

void Log::on(Span when, const Event& event) {
    // A collection that is under way at the end goes on to its later pauses, which the run does not count.
    if (when.from > duration_) return;
    std::visit(Overloaded{
                   [&](const RunStarted& started) {
                       metaspace = started.metaspace;
                       begin();
                   },
                   [&](const Pause& each) {
                       metaspace = each.metaspace;
                       latest_ = when.to;
                       pause(when, each);
                   },
                   [&](const PhaseBegan& began) { phase(when.to, began.phase); },
                   [&](const CycleEnded& cycle) { cycle_ended(when.to, cycle); },
                   [&](const AllocationStall&) {
                       latest_ = when.to;
                       stall(when);
                   },
                   [&](const ClassesUnloaded& unloaded) { metaspace = unloaded.metaspace; },
                   [&](const RunEnded& ended) {
                       const bool killed = ended.outcome == Outcome::container_killed;
                       end(std::max(when.to, latest_), ended.outcome,
                           killed ? std::vector<std::string>{} : heap_at_exit(jvm, ended.heap, ended.metaspace));
                       flush();
                   },
                   [](const auto&) {},
               },
               event);
    if (text_.size() > 60'000) flush();
}

void Log::flush() {
    out_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
}

Capacities capacities_of(const HeapUsage& heap, CollectorKind collector) {
    if (collector == CollectorKind::g1)
        return {heap.young_capacity, heap.committed - heap.young_capacity, heap.committed};
    const Bytes young = heap.eden_capacity + heap.survivor_capacity;
    const Bytes old = heap.committed - heap.young_capacity;
    return {young, old, young + old};
}

GenerationNames generation_names(const Launch& jvm) {
    if (jvm.collector == CollectorKind::cms) return {"ParNew", "CMS"};
    if (jvm.collector == CollectorKind::serial) return {"DefNew", "Tenured"};
    return {"PSYoungGen", jvm.flags.on("UseParallelOldGC") ? "ParOldGen" : "PSOldGen"};
}

}  // namespace writer

std::unique_ptr<Observer> log_writer(const Scenario& scenario, std::ostream& out) {
    const Launch jvm = launch(scenario.jvm);
    const bool unified = jvm.jdk->unified_logging;
    switch (jvm.collector) {
        case CollectorKind::zgc: return writer::unified_zgc(scenario, out);
        case CollectorKind::shenandoah: return writer::unified_shenandoah(scenario, out);
        case CollectorKind::g1: return (unified ? writer::unified_g1 : writer::classic_g1)(scenario, out);
        default: return (unified ? writer::unified_generations : writer::classic_generations)(scenario, out);
    }
}

}  // namespace jvmsim::gclog
