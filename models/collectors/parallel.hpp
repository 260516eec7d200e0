#pragma once

#include "models/collectors/parallel_policy.hpp"
#include "models/collectors/two_generations.hpp"

namespace jvmsim {

/// The throughput collector: parallel scavenges and compactions, in spaces that the adaptive policy keeps resizing.
class Parallel final : public TwoGenerations {
public:
    explicit Parallel(const Context& context);

    Outcome make_room(Bytes object_size) override;
    void collect_fully(std::string_view cause, bool clear_soft_references) override;

private:
    [[nodiscard]] Bytes survivor_capacity() const override { return from_.size(); }
    [[nodiscard]] bool goes_to_old(Bytes object_size) const override;
    [[nodiscard]] bool adapts(std::string_view cause) const;

    /// False if it was declined or failed.
    bool scavenge(std::string_view cause);
    void compact_heap(std::string_view cause, bool clear_soft_references);
    [[nodiscard]] Bytes first_survivor() const;
    void split_young() override;
    void resize_young();
    void check_overhead_limit();

    // Addresses within the young generation, where eden starts at 0. From-space holds objects and cannot move, so
    // the sizes that the policy asks for take effect late.
    Range from_;
    Range to_;
    AdaptiveSizePolicy policy_;
    /// An object that even a full collection made no room for in eden may go to old.
    Bytes room_after_full_gc_ = unlimited;
    /// Consecutive full collections that took nearly all the time and freed nearly nothing.
    int hopeless_collections_ = 0;
};

}  // namespace jvmsim
