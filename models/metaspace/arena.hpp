#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

/// A loader has an arena in each.
enum class Area : std::uint8_t { non_class, klass };

/// Reflection loaders and anonymous classes are expected to hold one class, and start with smaller chunks.
enum class LoaderSize : std::uint8_t { standard, reflection, anonymous };

/// One loader's bump allocator in one area. It decides which chunks the loader takes, not where they come from.
///
///     chunk 0          chunk 1                        chunk 2 (current)
///     [hdr|blocks|tail][hdr|blocks..............|tail][hdr|blocks|      free      ]
///
/// Up to JDK 15, headers and abandoned tails count as used. The free part of the current chunk is committed but not
/// used, and for a one-class loader that is most of it.
class Arena {
public:
    using OnChunk = std::function<void(Bytes size, Count class_index)>;

    Arena(const JdkProfile& jdk, Area area, LoaderSize size) : jdk_(&jdk), area_(area), size_(size) {}

    /// Allocates `blocks` for each of so many classes, reports each chunk taken, and returns the growth of "used".
    Bytes allocate(std::span<const Bytes> blocks, Count classes, const OnChunk& on_chunk);

    /// Takes over the abandoned tails of the same loader's class arena.
    void inherit_tails(const Arena& other) { salvaged_ += other.salvaged_; }

private:
    /// Takes what `block` needs, and returns the overhead that this adds to "used".
    Bytes grow(Bytes block, const std::function<void(Bytes)>& take);
    Bytes grow_elastic(Bytes block, const std::function<void(Bytes)>& take);
    [[nodiscard]] Bytes next_fixed_chunk(Bytes needed) const;
    [[nodiscard]] Bytes next_elastic_chunk() const;

    const JdkProfile* jdk_;
    Area area_;
    LoaderSize size_;
    Count chunks_ = 0;
    Count small_chunks_ = 0;
    bool has_medium_ = false;
    Bytes current_ = 0;
    Bytes free_ = 0;
    /// The elastic Metaspace hands out the tails of earlier chunks again.
    Bytes salvaged_ = 0;
};

/// The specialised, small and medium chunk of JDK 8 to 15.
struct FixedChunkSizes {
    Bytes specialised;
    Bytes small;
    Bytes medium;
};

constexpr FixedChunkSizes fixed_chunk_sizes(Area area) {
    return area == Area::klass ? FixedChunkSizes{kib, 2 * kib, 32 * kib} : FixedChunkSizes{kib, 4 * kib, 64 * kib};
}

}  // namespace jvmsim
