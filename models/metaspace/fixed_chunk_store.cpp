#include "models/metaspace/fixed_chunk_store.hpp"

#include <algorithm>
#include <utility>

namespace jvmsim {
namespace {

constexpr Bytes first_node = 8 * mib;
constexpr Bytes later_node = 2 * mib;
constexpr Bytes page = 4 * kib;

}  // namespace

FixedChunkStore::FixedChunkStore(Area area, StoreStart start)
    : sizes_(fixed_chunk_sizes(area)),
      can_add_nodes_(start.reservation == 0),
      committed_(start.committed),
      reserved_(can_add_nodes_ ? std::max(first_node, align_up(start.committed, later_node)) : start.reservation) {
    nodes_.push_back({reserved_, committed_, committed_ - start.spare, 1});
}

Count FixedChunkStore::take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) {
    const Bytes ceiling = committed_ + allowance;
    Count done = take_free(size, count, taken);
    while (done < count) {
        Node& node = nodes_[current_];
        const Count carved = std::min(count - done, (node.committed - node.carved) / size);
        if (carved > 0) {
            node.carved += carved * size;
            node.chunks_in_use += carved;
            done += carved;
            if (taken.empty() || taken.back().place != current_) taken.push_back({current_, 0});
            taken.back().chunks += carved;
        } else if (!commit_for(size, ceiling - committed_)) {
            break;
        }
    }
    return done;
}

Count FixedChunkStore::take_free(Bytes size, Count count, std::vector<Extent>& taken) {
    const auto found = free_.find(size);
    if (found == free_.end()) return 0;
    FreeList& list = found->second;
    Count done = 0;
    while (done < count && !list.nodes.empty()) {
        const std::size_t node = list.nodes.back();
        const Count chunks = std::min(count - done, list.by_node[node]);
        taken.push_back({node, chunks});
        nodes_[node].chunks_in_use += chunks;
        done += chunks;
        list.by_node[node] -= chunks;
        if (list.by_node[node] == 0) list.nodes.pop_back();
    }
    list.total -= done;
    return done;
}

bool FixedChunkStore::commit_for(Bytes size, Bytes allowance) {
    const Bytes least = align_up(size, page);
    if (allowance < least) return false;
    if (nodes_[current_].reserved - nodes_[current_].committed < least) {
        if (!can_add_nodes_) return false;
        retire_current();
        if (unmapped_.empty()) {
            unmapped_.push_back(nodes_.size());
            nodes_.emplace_back();
        }
        current_ = unmapped_.back();
        unmapped_.pop_back();
        nodes_[current_] = {.reserved = std::max(later_node, least)};
        reserved_ += nodes_[current_].reserved;
    }
    Node& node = nodes_[current_];
    const Bytes step = std::min({std::max(4 * sizes_.medium, least), allowance, node.reserved - node.committed});
    node.committed += step;
    committed_ += step;
    return true;
}

void FixedChunkStore::retire_current() {
    Node& node = nodes_[current_];
    for (const Bytes size : {sizes_.medium, sizes_.small, sizes_.specialised}) {
        const Count chunks = (node.committed - node.carved) / size;
        node.carved += chunks * size;
        if (chunks > 0) push_free(size, {current_, chunks});
    }
}

void FixedChunkStore::push_free(Bytes size, Extent extent) {
    FreeList& list = free_[size];
    list.by_node.resize(nodes_.size());
    if (list.by_node[extent.place] == 0) list.nodes.push_back(extent.place);
    list.by_node[extent.place] += extent.chunks;
    list.total += extent.chunks;
}

void FixedChunkStore::release(Bytes size, Extent extent) {
    nodes_[extent.place].chunks_in_use -= extent.chunks;
    push_free(size, extent);
}

void FixedChunkStore::purge() {
    const std::size_t unmapped_before = unmapped_.size();
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        Node& node = nodes_[index];
        if (node.chunks_in_use > 0 || node.reserved == 0 || index == current_) continue;
        committed_ -= node.committed;
        reserved_ -= node.reserved;
        node = {};
        unmapped_.push_back(index);
    }
    if (unmapped_.size() == unmapped_before) return;
    for (auto& entry : free_) {
        FreeList& list = entry.second;
        std::erase_if(list.nodes, [&](std::size_t node) {
            if (nodes_[node].reserved > 0) return false;
            list.total -= std::exchange(list.by_node[node], 0);
            return true;
        });
    }
}

Bytes FixedChunkStore::obtainable(Bytes size) const {
    const auto found = free_.find(size);
    return (found == free_.end() ? 0 : found->second.total * size) + nodes_[current_].committed -
           nodes_[current_].carved;
}

}  // namespace jvmsim
