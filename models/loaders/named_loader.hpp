#pragma once

#include <array>
#include <map>

#include "models/loaders/chunk_ledger.hpp"
#include "models/loaders/jar_files.hpp"
#include "models/metaspace/class_layout.hpp"
#include "models/snapshot.hpp"

namespace jvmsim {

/// A long-lived loader. It takes classes of any shape, and none of them is ever unloaded.
class NamedLoader {
public:
    NamedLoader(const LoaderSpec& spec, Memory& memory);

    [[nodiscard]] const LoaderSpec& spec() const { return spec_; }
    [[nodiscard]] Count classes() const { return classes_; }
    [[nodiscard]] LoaderState state() const;

    /// False if memory ran out.
    bool define(const ClassLayout& layout, Count classes);
    /// Metadata that is no class, such as the counters of a method that has begun to run.
    bool add_blocks(Bytes size, Count count);

    /// How many are likely to fit before the next metadata collection; at least one.
    [[nodiscard]] Count classes_before_collection(Bytes metadata_each) const;

    [[nodiscard]] JarFiles& jars() { return jars_; }

private:
    struct Holding {
        ChunkLedger ledger;
        Count needed = 0;
    };

    bool allocate(const ClassLayout& layout, Count count);

    const LoaderSpec& spec_;
    Memory& memory_;
    JarFiles jars_{spec_};
    SourceId source_;
    Count classes_ = 0;
    Bytes used_ = 0;
    std::array<Arena, 2> arenas_;
    std::map<std::pair<Area, Bytes>, Holding> holdings_;
};

}  // namespace jvmsim
