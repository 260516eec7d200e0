#pragma once

#include <algorithm>

#include "models/metaspace/chunk_store.hpp"

namespace jvmsim {

/// JDK 7: class metadata is objects in a generation that full collections compact. There are no chunks, so each
/// "chunk" here is one class's bytes, and nothing is wasted.
class PermGenStore final : public ChunkStore {
public:
    explicit PermGenStore(StoreStart start)
        : used_(start.committed - start.spare),
          initial_(start.committed),
          capacity_(initial_),
          limit_(start.reservation) {}

    Count take(Bytes size, Count count, Bytes allowance, std::vector<Extent>& taken) override {
        const Bytes ceiling = std::min(capacity_ + allowance, limit_);
        const Count done = std::clamp<Count>((ceiling - used_) / size, 0, count);
        used_ += done * size;
        const Bytes wanted = done < count ? ceiling : std::min(align_up(used_, growth_step), ceiling);
        if (used_ > capacity_ || done < count) capacity_ = std::max(capacity_, wanted);
        if (done > 0) taken.push_back({0, done});
        return done;
    }

    void release(Bytes size, Extent extent) override { used_ -= size * extent.chunks; }
    void purge() override {
        capacity_ = std::clamp(align_up(used_, growth_step), std::min(initial_, capacity_), capacity_);
    }

    [[nodiscard]] Bytes obtainable(Bytes /*size*/) const override { return capacity_ - used_; }
    [[nodiscard]] Bytes committed() const override { return capacity_; }
    [[nodiscard]] Bytes reserved() const override { return limit_; }

private:
    static constexpr Bytes growth_step = 320 * kib;

    Bytes used_;
    Bytes initial_;
    Bytes capacity_;
    Bytes limit_;
};

}  // namespace jvmsim
