#pragma once

#include <array>
#include <memory>

#include "models/collectors/collector.hpp"
#include "models/metaspace/arena.hpp"
#include "models/metaspace/chunk_store.hpp"
#include "models/metaspace/high_water_mark.hpp"

namespace jvmsim {

/// Class metadata: the two areas under one high-water mark and one cap, and what happens when they are reached.
/// On JDK 7 it stands for PermGen.
class Metaspace {
public:
    Metaspace(Vm& vm, CollectorKind collector, const JdkProfile::BareJvm& started);

    /// `completed`, or the error that start-up itself would have met.
    [[nodiscard]] Outcome start_up_outcome() const;

    /// Takes all the chunks, climbing the ladder each time that the mark or a limit is in the way:
    ///
    ///     concurrent cycle, expand -> full GC -> expand -> full GC clearing soft references -> OutOfMemoryError
    Outcome take(Area area, Bytes size, Count count, std::vector<Extent>& taken, Collector& collector);
    void release(Area area, Bytes size, Extent extent) { store(area).release(size, extent); }

    /// About how many bytes, in chunks of this size, can be taken before the ladder.
    [[nodiscard]] Bytes room(Area area, Bytes size) const;
    /// Whether class structures have an area of their own.
    [[nodiscard]] bool has_class_space() const { return stores_[1] != nullptr; }

    void add_used(Area area, Bytes bytes) {
        used_ += bytes;
        if (area == Area::klass) class_space_used_ += bytes;
    }
    void add_classes(Count classes) { classes_ += classes; }
    /// A collection that cleared soft references has unloaded the JDK's own LambdaForms. Says how many.
    Count drop_soft_classes();
    /// Start-up leaves a dead loader or two. The first unloading that covers them frees a few small chunks.
    void drop_start_up_loader() { has_start_up_loader_ = false; }

    void purge();
    void resize();
    [[nodiscard]] MetaspaceUsage usage() const;

private:
    [[nodiscard]] ChunkStore& store(Area area) const {
        return *stores_[has_class_space() && area == Area::klass ? 1 : 0];
    }
    [[nodiscard]] Bytes committed() const;
    [[nodiscard]] bool is_permgen() const { return vm_.jdk.metadata == JdkProfile::Metadata::permgen; }
    [[nodiscard]] Outcome error_for(Area area, Bytes size) const;
    bool climb_ladder(Area area, Bytes size, std::vector<Extent>& taken, Collector& collector);
    void report(const std::optional<MarkMoved>& move) const;

    Vm& vm_;
    CollectorKind collector_;
    std::array<std::unique_ptr<ChunkStore>, 2> stores_;
    HighWaterMark mark_;
    Bytes used_;
    Bytes class_space_used_;
    Count classes_;
    Count soft_classes_;
    bool has_start_up_loader_ = true;
};

}  // namespace jvmsim
