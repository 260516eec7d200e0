#include "models/metaspace/paged_store.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace jvmsim {
namespace {

std::size_t level_of(Bytes size) {
    return static_cast<std::size_t>(std::bit_width(static_cast<std::size_t>(size / kib))) - 1;
}

}  // namespace

PagedStore::PagedStore(Geometry geometry, StoreStart start)
    : geometry_(geometry),
      base_(start.committed - align_down(start.spare, geometry.page)),
      limit_(start.reservation > 0 ? start.reservation : unlimited),
      pages_in_first_node_(static_cast<std::size_t>(std::max<Bytes>(geometry.first_node - base_, 0) / geometry.page)) {
    while (committed() < start.committed && commit(geometry.page)) {
    }
}

Bytes PagedStore::reserved() const {
    return limit_ < unlimited ? limit_ : align_up(committed(), geometry_.reservation_step);
}

Bytes PagedStore::obtainable(Bytes size) const {
    return size >= geometry_.page ? pages_empty_ * geometry_.page : free_;
}

void PagedStore::list(std::size_t page) {
    if (pages_[page].free < kib) return;
    const std::size_t level = level_of(pages_[page].free);
    if ((pages_[page].listed >> level & 1U) == 0) with_free_[level].push_back(page);
    pages_[page].listed |= 1U << level;
}

std::size_t PagedStore::find(Bytes size) {
    for (std::size_t level = level_of(size); level < with_free_.size(); ++level) {
        for (std::vector<std::size_t>& pages = with_free_[level]; !pages.empty(); pages.pop_back()) {
            Page& page = pages_[pages.back()];
            if (page.free >= kib && level_of(page.free) == level) return pages.back();
            page.listed &= ~(1U << level);
        }
    }
    return none;
}

bool PagedStore::commit(Bytes allowance) {
    const Count count =
        std::min(geometry_.pages_per_commit, std::min(allowance, limit_ - committed()) / geometry_.page);
    for (Count i = 0; i < count; ++i) {
        if (uncommitted_.empty()) {
            uncommitted_.push_back(pages_.size());
            pages_.emplace_back();
        }
        Page& page = pages_[uncommitted_.back()];
        page.free = geometry_.page;
        list(uncommitted_.back());
        uncommitted_.pop_back();
        ++pages_committed_;
        ++pages_empty_;
        free_ += geometry_.page;
    }
    return count > 0;
}

Count PagedStore::take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) {
    if (size <= geometry_.page) return take_pieces(size, count, allowance, taken);
    // A humongous chunk is counted apart from the pages, and its memory goes back when it is freed.
    const Count done = std::clamp<Count>(std::min(allowance, limit_ - committed()) / size, 0, count);
    base_ += done * size;
    if (done > 0) taken.push_back({none, done});
    return done;
}

Count PagedStore::take_pieces(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) {
    const Bytes ceiling = committed() + allowance;
    Count done = 0;
    while (done < count) {
        const std::size_t index = find(size);
        if (index == none) {
            if (commit(ceiling - committed())) continue;
            break;
        }
        Page& page = pages_[index];
        const Count chunks = std::min(count - done, page.free / size);
        pages_empty_ -= page.free == geometry_.page ? 1 : 0;
        page.free -= chunks * size;
        free_ -= chunks * size;
        done += chunks;
        list(index);
        taken.push_back({index, chunks});
    }
    return done;
}

void PagedStore::release(Bytes size, Extent extent) {
    if (extent.place == none) {
        base_ -= extent.chunks * size;
        return;
    }
    Page& page = pages_[extent.place];
    page.free += extent.chunks * size;
    free_ += extent.chunks * size;
    pages_empty_ += page.free == geometry_.page ? 1 : 0;
    list(extent.place);
}

void PagedStore::purge() {
    const auto node = static_cast<std::size_t>(geometry_.pages_per_node);
    const std::size_t first = pages_in_first_node_;
    if (node == 0 || pages_empty_ == 0 || pages_.size() <= first) return;
    // From the top down, so that the lowest page is the next to be committed.
    for (std::size_t end = first + (pages_.size() - first) / node * node; end > first; end -= node) {
        const std::span<Page> pages = std::span(pages_).subspan(end - node, node);
        if (!std::ranges::all_of(pages, [&](const Page& page) { return page.free == geometry_.page; })) continue;
        for (std::size_t index = end; index-- > end - node;) {
            pages_[index].free = 0;
            uncommitted_.push_back(index);
        }
        pages_committed_ -= geometry_.pages_per_node;
        pages_empty_ -= geometry_.pages_per_node;
        free_ -= geometry_.pages_per_node * geometry_.page;
    }
}

}  // namespace jvmsim
