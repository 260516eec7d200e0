#pragma once

#include <deque>

#include "models/vm.hpp"

namespace jvmsim::g1 {

/// When G1 commits more of the heap: after young pauses, if they take too large a share of the time.
class HeapSizing {
public:
    explicit HeapSizing(const Vm& vm) : vm_(vm) {}

    void record(Span pause);

    /// How much to commit after a young pause.
    Bytes expansion(Bytes committed);

    /// The size that keeps the free ratios, after a full collection or a remark.
    [[nodiscard]] Bytes size_for(Bytes used, Bytes committed) const;

private:
    static constexpr std::size_t window = 10;

    [[nodiscard]] double scale_of_step(Bytes committed);

    const Vm& vm_;
    std::deque<Span> recent_;
    Duration window_start_{};
    double last_share_ = 0;
    double window_share_ = 0;
    int pauses_over_ = 0;
    double shares_over_ = 0;
    std::size_t pauses_since_first_over_ = 0;
};

}  // namespace jvmsim::g1
