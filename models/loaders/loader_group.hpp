#pragma once

#include <array>
#include <vector>

#include "models/loaders/chunk_ledger.hpp"
#include "models/metaspace/class_layout.hpp"
#include "models/snapshot.hpp"

namespace jvmsim {

/// Loaders that are all alike: each holds the same classes, so each takes the same chunks. They are numbered in the
/// order they were made, and are defined, found dead and unloaded by the range.
class LoaderGroup {
public:
    struct Spec {
        /// With an empty one, a loader defines nothing; it still counts as one step of `define`.
        ClassLayout layout;
        Count classes_each;
        LoaderSize size;
        /// The loader object with its maps, and what making it leaves behind.
        Bytes heap;
        Bytes garbage;
        Count lookups = 0;
    };

    LoaderGroup(const Spec& spec, Memory& memory);

    /// Defines more classes, opening loaders as needed. False if memory ran out.
    bool define(Count classes);

    /// How many classes are likely to fit before the next metadata collection; at least one.
    [[nodiscard]] Count classes_before_collection() const;
    [[nodiscard]] double heap_per_class() const {
        return ratio(objects_[0].each + objects_[1].each + garbage_each_, classes_each_);
    }

    /// The loaders that have all their classes. One that is still being filled is held by its thread.
    [[nodiscard]] Count finished() const { return defined_ / classes_each_; }
    [[nodiscard]] Count classes_each() const { return classes_each_; }
    [[nodiscard]] Count classes_in(Count loaders) const { return kinds_.empty() ? 0 : loaders * classes_each_; }
    [[nodiscard]] Count lookups() const { return loaded_.size() * lookups_each_; }
    [[nodiscard]] const RangeSet& loaded() const { return loaded_; }
    /// Without its name and its holders.
    [[nodiscard]] LoaderState state() const;

    /// So many bytes of a source, for each loader in turn.
    struct Objects {
        SourceId source;
        Bytes each;
    };
    /// The loader objects and class mirrors.
    [[nodiscard]] Objects roots() const { return objects_.front(); }

    /// The loaded ones whose loader object and class mirrors all lie in the covered part of the heap.
    [[nodiscard]] RangeSet within(const Coverage& coverage) const;

    /// Their objects die now; their chunks go back at the next purge.
    void unload(Range loaders);
    void purge();

private:
    /// One kind of chunk, with the class of a loader at which each is taken.
    struct Kind {
        ChunkLedger ledger;
        std::vector<Count> taken_at;
    };

    [[nodiscard]] Bytes share(Bytes each, Count classes) const;

    Memory& memory_;
    LoaderSize size_;
    Count classes_each_;
    Bytes garbage_each_;
    Count lookups_each_;
    /// In each area.
    std::array<Bytes, 2> used_each_{};
    Bytes chunks_each_ = 0;
    /// The roots, and then what hangs from them.
    std::array<Objects, 2> objects_{};
    std::vector<Kind> kinds_;
    Count defined_ = 0;
    RangeSet loaded_;
    RangeSet unloaded_;
};

/// How many classes to define in one go, when each takes `footprint` of `room`. The last stretch is taken in small
/// steps, because the two areas commit in turn and either may be the one that reaches the mark.
Count classes_within(Bytes room, double footprint);

}  // namespace jvmsim
