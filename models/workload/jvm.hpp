#pragma once

#include <deque>
#include <memory>

#include "models/flags/launch.hpp"
#include "models/reflection/method_group.hpp"
#include "models/workload/code_cache.hpp"
#include "models/workload/footprint.hpp"
#include "models/workload/pinned.hpp"

namespace jvmsim {

/// One simulated JVM, with its parts wired together. It is also the class side of its own collections.
class Jvm final : private ClassSide {
public:
    Jvm(const Scenario& scenario, const Launch& launch, std::vector<Observer*> observers);

    [[nodiscard]] Vm& vm() { return vm_; }
    [[nodiscard]] Timeline& timeline() { return vm_.timeline; }
    [[nodiscard]] Memory& memory() { return memory_; }
    [[nodiscard]] Collector& collector() { return *collector_; }
    [[nodiscard]] LoaderGraph& loader_graph() { return loaders_; }
    [[nodiscard]] MethodGroup& methods(std::size_t group) { return methods_[group]; }
    [[nodiscard]] CodeCache& code_cache() { return code_cache_; }
    [[nodiscard]] Footprint& footprint() { return footprint_; }

    /// Makes room in one of the scenario's pins for one step's entries.
    Pinned& pin(std::size_t index, Pinned::Entries entries);
    void release(std::size_t pin);

    /// Fills the memory as the baseline says. False if the JVM could not have started.
    bool start();

    /// Reports the error that a step has met. True if the application goes on, having lost one iteration.
    bool survive_error();

    /// Reports the process's size. False if it has been killed for it.
    bool fits_container();

    void finish();

private:
    void scavenge(const Coverage& young, Bytes free_heap) override;
    void begin_marking(const Coverage& coverage) override;
    void cover_references(const Coverage& coverage) override;
    Count finish_marking(Bytes free_heap, bool unload) override;
    void purge() override;
    void resize_metaspace() override { metaspace_.resize(); }
    [[nodiscard]] MetaspaceUsage usage() const override { return metaspace_.usage(); }
    [[nodiscard]] Count loaders() const override { return loaders_.loaders(); }
    [[nodiscard]] Count lookups() const override { return loaders_.lookups(); }

    /// The last objects that start-up made.
    [[nodiscard]] Cohort soft_baseline() const;
    void note_covered(const Coverage& coverage, std::vector<RangeSet>& covered) const;
    void process_soft_references(const std::vector<RangeSet>& covered, Bytes free_heap);

    const Scenario& scenario_;
    Vm vm_;
    JdkProfile::BareJvm started_;
    Cohort baseline_;
    bool marking_covers_baseline_ = false;
    Footprint footprint_;
    CodeCache code_cache_;
    Bytes reported_size_ = 0;
    Count reported_threads_ = 0;
    Lifetimes lifetimes_;
    Metaspace metaspace_;
    Memory memory_;
    LoaderGraph loaders_;
    SoftClock soft_clock_;
    std::deque<MethodGroup> methods_;
    std::deque<Pinned> pinned_;
    std::vector<SoftReferences*> soft_;
    /// For each of those, the part that a collection covers.
    std::vector<RangeSet> covered_by_marking_;
    std::vector<RangeSet> covered_by_scavenge_;
    std::unique_ptr<Collector> collector_;
};

}  // namespace jvmsim
