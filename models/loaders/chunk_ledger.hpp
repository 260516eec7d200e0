#pragma once

#include <vector>

#include "models/loaders/memory.hpp"

namespace jvmsim {

/// The chunks of one size and area that some loaders hold, numbered in the order they were taken.
class ChunkLedger {
public:
    ChunkLedger(Area area, Bytes size) : area_(area), size_(size) {}

    [[nodiscard]] Area area() const { return area_; }
    [[nodiscard]] Bytes size() const { return size_; }

    /// Takes chunks until `total` have ever been taken. False if that failed; those taken by then are kept.
    bool take_up_to(Count total, Memory& memory);
    void release(Range chunks, Metaspace& metaspace);

private:
    struct Run {
        Range chunks;
        std::size_t place;
    };

    Area area_;
    Bytes size_;
    Count taken_ = 0;
    std::vector<Run> runs_;
    std::vector<Extent> arrivals_;
};

}  // namespace jvmsim
