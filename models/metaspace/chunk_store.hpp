#pragma once

#include <cstddef>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// Some chunks of one size in one node or page.
struct Extent {
    std::size_t place;
    Count chunks;
};

/// Where the chunks of one area come from. It commits no more than it is allowed, and knows nothing of collections.
///
/// Always: what loaders hold <= committed() <= reserved().
class ChunkStore {
public:
    virtual ~ChunkStore() = default;

    /// Hands out up to `count` chunks, committing at most `allowance` more, and says how many.
    virtual Count take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) = 0;
    virtual void release(Bytes size, Extent extent) = 0;
    /// Gives wholly free memory back to the operating system, where this store can.
    virtual void purge() = 0;

    /// Bytes that can be had as chunks of this size without committing more.
    [[nodiscard]] virtual Bytes obtainable(Bytes size) const = 0;
    [[nodiscard]] virtual Bytes committed() const = 0;
    [[nodiscard]] virtual Bytes reserved() const = 0;
};

/// How a store begins. What the started JVM holds is never released.
struct StoreStart {
    Bytes committed;
    /// Committed, and not yet made into chunks.
    Bytes spare;
    /// Class space is one reservation of this size. Zero: more nodes are reserved as needed.
    Bytes reservation;
};

}  // namespace jvmsim
