#pragma once

#include <array>

#include "models/metaspace/chunk_store.hpp"

namespace jvmsim {

/// JDK 11 and later: free chunks split and merge, so the free bytes of a page serve any size that fits.
///
/// On 11 a page is a medium chunk, and memory goes back only as a wholly free node. In the elastic Metaspace a page is
/// a commit granule and its own node, so each one that empties is uncommitted.
class PagedStore final : public ChunkStore {
public:
    struct Geometry {
        Bytes page;
        Count pages_per_commit;
        /// Zero: nothing is ever given back.
        Count pages_per_node;
        Bytes reservation_step;
        /// The boot loader's chunk lies in it, so it is never given back.
        Bytes first_node = 0;
    };

    PagedStore(Geometry geometry, StoreStart start);

    Count take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) override;
    void release(Bytes size, Extent extent) override;
    void purge() override;

    [[nodiscard]] Bytes obtainable(Bytes size) const override;
    [[nodiscard]] Bytes committed() const override { return base_ + pages_committed_ * geometry_.page; }
    [[nodiscard]] Bytes reserved() const override;

private:
    struct Page {
        Bytes free = 0;
        /// A bit for each of `with_free_` that lists it.
        unsigned listed = 0;
    };

    void list(std::size_t page);
    /// The page with the least free space that holds `size`, or none.
    std::size_t find(Bytes size);
    bool commit(Bytes allowance);
    Count take_pieces(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken);

    static constexpr std::size_t none = ~std::size_t{0};

    Geometry geometry_;
    Bytes base_;
    Bytes limit_;
    std::size_t pages_in_first_node_;
    std::vector<Page> pages_;
    /// By the power of two of their free kilobytes. Entries go stale, and are checked when they come up.
    std::array<std::vector<std::size_t>, 7> with_free_;
    std::vector<std::size_t> uncommitted_;
    Count pages_committed_ = 0;
    Count pages_empty_ = 0;
    Bytes free_ = 0;
};

}  // namespace jvmsim
