#include "study/counters.hpp"

#include <algorithm>
#include <utility>

#include "models/snapshot.hpp"

namespace jvmsim {
namespace {

class Sampler final : public Observer {
public:
    Sampler(Duration interval, Duration last, const std::function<void(const Counters&)>& sink)
        : interval_(interval), last_(last), sink_(sink) {}

    void on(Span when, const Event& event) override {
        if (const auto* const started = std::get_if<RunStarted>(&event)) {
            move_to(0ns, started->heap, started->metaspace);
        } else if (const auto* const pause = std::get_if<Pause>(&event)) {
            note(when, *pause);
        }
    }

    /// Gives the samples that are due before `time`, when the levels are these.
    void move_to(Duration time, const HeapUsage& heap, const MetaspaceUsage& metaspace) {
        for (; next_ < time && next_ <= last_; next_ += interval_) {
            Counters sample = now_;
            const double along = ratio(next_ - now_.time, time - now_.time);
            const auto move = [&](Bytes& level, Bytes to) { level += scaled(to - level, along); };
            sample.time = next_;
            move(sample.heap.young, heap.young);
            move(sample.heap.old, heap.old);
            move(sample.metaspace.used, metaspace.used);
            move(sample.metaspace.committed, metaspace.committed);
            move(sample.metaspace.class_space_used, metaspace.class_space_used);
            move(sample.metaspace.class_space_committed, metaspace.class_space_committed);
            sample.heap.committed = std::max(sample.heap.committed, sample.heap.used());
            sink_(sample);
        }
        now_.time = time;
        now_.heap = heap;
        now_.metaspace = metaspace;
    }

    void finish() { move_to(now_.time + 1ns, HeapUsage(now_.heap), MetaspaceUsage(now_.metaspace)); }

private:
    void note(Span when, const Pause& pause) {
        move_to(when.from, pause.before, pause.metaspace_before);
        // G1's remark and cleanup have no cause of their own.
        const bool has_cause = pause.kind != Pause::Kind::phase || pause.cause.starts_with("CMS");
        now_.cause = has_cause ? pause.cause : pause.trigger;
        move_to(when.to, pause.before, pause.metaspace_before);
        move_to(when.to, pause.after, pause.metaspace);
        if (!now_.cause.empty()) now_.last_cause = std::exchange(now_.cause, "");
        const bool young = pause.kind == Pause::Kind::young || pause.kind == Pause::Kind::mixed || pause.minor;
        Counters::Collections& like = young ? now_.young : pause.kind == Pause::Kind::full ? now_.full : now_.phases;
        ++like.count;
        like.time += when.length();
    }

    Duration interval_;
    Duration last_;
    const std::function<void(const Counters&)>& sink_;
    Counters now_;
    Duration next_{};
};

}  // namespace

void sample_counters(const Scenario& scenario, Duration interval, Duration last,
                     const std::function<void(const Counters&)>& sink) {
    Sampler sampler(interval, std::min(last, scenario.duration), sink);
    run_to(scenario, last, {&sampler}, [&](Duration time, const HeapUsage& heap, const MetaspaceUsage& metaspace) {
        sampler.move_to(time, heap, metaspace);
    });
    sampler.finish();
}

}  // namespace jvmsim
