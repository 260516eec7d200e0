#pragma once

#include "models/collectors/serial.hpp"

namespace jvmsim {

/// ParNew, with a background thread that marks and sweeps old. When that thread is too late, the heap is compacted
/// as under Serial.
///
///     idle -> [initial mark] -> marking -> abortable preclean -> [remark] -> sweeping -> idle
class Cms final : public Serial {
public:
    explicit Cms(const Context& context);

    Outcome make_room(Bytes object_size) override;
    void system_gc() override;
    bool request_unloading_cycle(std::string_view cause) override;
    void background_done() override;

private:
    enum class Phase : std::uint8_t { idle, marking, precleaning, sweeping };

    [[nodiscard]] int scavengers() const override { return workers(); }
    [[nodiscard]] bool old_wants_collection(Bytes /*capacity_before*/) const override { return false; }
    void before_scavenge() override { settled_ = old; }
    void after_scavenge(const Pause& pause) override;
    void before_full(Pause& pause) override;
    void after_direct_expansion() override { expanded_for_allocation_ = true; }

    /// Why a cycle is due, if one is.
    [[nodiscard]] Reason due() const;
    [[nodiscard]] double eden_occupancy() const;
    [[nodiscard]] double young_scan_nanos(int workers) const;
    void poll();
    void initial_mark();
    void begin_preclean();
    /// Looks at eden after each scavenge, and now and then between them.
    void preclean();
    void remark();
    void finish_sweep();
    void go_idle();

    Phase phase_ = Phase::idle;
    Lifetimes marked_;
    /// Old, before the last scavenge. A scavenge dirties each class whose mirror it moves, even into old, and the
    /// remark takes dirty classes as roots. So only the loaders here can die.
    Space settled_;
    Duration cycle_start_{};
    Duration last_scavenge_{};
    /// Preclean has seen eden nearly empty, so it can aim the remark midway between two scavenges.
    bool sampling_eden_ = false;
    Duration preclean_deadline_{};
    /// When scavenges come faster than it looks, preclean sees a full eden only by luck.
    Duration preclean_gets_lucky_{};
    int scavenges_in_preclean_ = 0;
    bool metadata_pressure_ = false;
    bool explicit_request_ = false;
    bool expanded_for_allocation_ = false;
    bool unloading_ = false;
    bool purge_pending_ = false;
    DecayingAverage cycle_seconds_{0.5};
    DecayingAverage scavenge_period_{0.5};
    DecayingAverage promoted_bytes_{0.5};
};

}  // namespace jvmsim
