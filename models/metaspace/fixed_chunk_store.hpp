#pragma once

#include <map>

#include "models/metaspace/arena.hpp"
#include "models/metaspace/chunk_store.hpp"

namespace jvmsim {

/// JDK 8: chunks are carved from the current node, and freed into a list for their size. They are never split or
/// merged, so free small chunks are no use to a loader that wants a medium one. Only a wholly free node is unmapped.
class FixedChunkStore final : public ChunkStore {
public:
    FixedChunkStore(Area area, StoreStart start);

    Count take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) override;
    void release(Bytes size, Extent extent) override;
    void purge() override;

    [[nodiscard]] Bytes obtainable(Bytes size) const override;
    [[nodiscard]] Bytes committed() const override { return committed_; }
    [[nodiscard]] Bytes reserved() const override { return reserved_; }

private:
    struct Node {
        Bytes reserved = 0;
        Bytes committed = 0;
        Bytes carved = 0;
        Count chunks_in_use = 0;
    };

    /// Last in, first out, by node.
    struct FreeList {
        std::vector<Count> by_node;
        std::vector<std::size_t> nodes;
        Count total = 0;
    };

    void push_free(Bytes size, Extent extent);
    Count take_free(Bytes size, Count count, std::vector<Extent>& taken);
    bool commit_for(Bytes size, Bytes allowance);
    void retire_current();

    FixedChunkSizes sizes_;
    bool can_add_nodes_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> unmapped_;
    std::size_t current_ = 0;
    std::map<Bytes, FreeList> free_;
    Bytes committed_;
    Bytes reserved_;
};

}  // namespace jvmsim
