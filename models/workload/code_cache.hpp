#pragma once

#include "models/collectors/collector.hpp"

namespace jvmsim {

/// Compiled code. A sweeper frees it as it goes cold; where there is none, only a collection does, and the cache
/// asks for one each time that it has grown by 15% of its size, or by less once it is fuller than that.
class CodeCache {
public:
    CodeCache(const Vm& vm, Bytes used);

    [[nodiscard]] Bytes used() const { return used_; }
    /// How much can be added before a collection is asked for.
    [[nodiscard]] Bytes room() const;

    /// A full cache takes no more: the JIT stops, and what that costs is not modelled.
    void add(Bytes size, Collector& collector);
    void go_cold(Bytes size);
    /// The end of a marking that covered the whole heap.
    void unload();

private:
    const Vm& vm_;
    Bytes reserved_;
    Bytes used_;
    Bytes cold_ = 0;
    Bytes refused_ = 0;
    Bytes used_after_unloading_ = used_;
    bool has_asked_ = false;
};

}  // namespace jvmsim
