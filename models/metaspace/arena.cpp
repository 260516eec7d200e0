#include "models/metaspace/arena.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace jvmsim {

using Metadata = JdkProfile::Metadata;

Bytes Arena::allocate(std::span<const Bytes> blocks, Count classes, const OnChunk& on_chunk) {
    const Bytes each = std::accumulate(blocks.begin(), blocks.end(), Bytes{0});
    if (each == 0) return 0;
    Bytes used = each * classes;
    for (Count index = 0; index < classes; ++index) {
        if (jdk_->metadata == Metadata::permgen) {
            on_chunk(each, index);
            continue;
        }
        const Count fitting = std::min(free_ / each, classes - index);
        free_ -= fitting * each;
        index += fitting;
        if (index == classes) break;
        for (const Bytes block : blocks) {
            if (block <= salvaged_) {
                salvaged_ -= block;
                continue;
            }
            if (block > free_) used += grow(block, [&](Bytes size) { on_chunk(size, index); });
            free_ -= block;
        }
    }
    return used;
}

Bytes Arena::grow(Bytes block, const std::function<void(Bytes)>& take) {
    if (jdk_->metadata == Metadata::elastic) return grow_elastic(block, take);
    const FixedChunkSizes sizes = fixed_chunk_sizes(area_);
    const Bytes header = jdk_->chunk_header;
    Bytes overhead = 0;
    // The first chunk is taken with the loader, whatever is then asked of it.
    Bytes size = size_ == LoaderSize::standard ? sizes.small : sizes.specialised;
    for (; free_ < block; ++chunks_) {
        if (chunks_ > 0) size = next_fixed_chunk(block + header);
        take(size);
        overhead += free_ + (jdk_->metadata == Metadata::fixed_chunks ? header : 0);
        free_ = size - header;
        small_chunks_ += size == sizes.small ? 1 : 0;
        has_medium_ = has_medium_ || size == sizes.medium;
    }
    return overhead;
}

Bytes Arena::next_fixed_chunk(Bytes needed) const {
    const FixedChunkSizes sizes = fixed_chunk_sizes(area_);
    if (needed > sizes.medium) return align_up(needed, kib);
    const bool stays_tiny = jdk_->metadata == Metadata::merging_chunks && size_ != LoaderSize::standard &&
                            area_ == Area::non_class && chunks_ - small_chunks_ < 4;
    if (stays_tiny && needed <= sizes.specialised) return sizes.specialised;
    return has_medium_ || small_chunks_ >= 4 || needed > sizes.small ? sizes.medium : sizes.small;
}

Bytes Arena::next_elastic_chunk() const {
    static constexpr std::array<Bytes, 5> standard_non_class{4, 4, 4, 8, 16};
    static constexpr std::array<Bytes, 5> standard_class{2, 2, 4, 8, 16};
    const bool klass = area_ == Area::klass;
    if (size_ != LoaderSize::standard) return size_ == LoaderSize::reflection && !klass && chunks_ == 0 ? 2 * kib : kib;
    const auto& sequence = klass ? standard_class : standard_non_class;
    return sequence[static_cast<std::size_t>(std::min<Count>(chunks_, 4))] * kib;
}

Bytes Arena::grow_elastic(Bytes block, const std::function<void(Bytes)>& take) {
    const Bytes next = next_elastic_chunk();
    // A chunk doubles in place if that is enough and no smaller chunk is due. Its buddy is assumed to be free.
    if (current_ > 0 && block <= free_ + current_ && next >= current_) {
        take(current_);
        free_ += current_;
        current_ *= 2;
        return 0;
    }
    constexpr Bytes granule = 64 * kib;
    const auto fitting = static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(block)));
    current_ = block > granule ? align_up(block, granule) : std::max(next, fitting);
    take(current_);
    salvaged_ = std::max(salvaged_, free_);
    free_ = current_;
    ++chunks_;
    return 0;
}

}  // namespace jvmsim
