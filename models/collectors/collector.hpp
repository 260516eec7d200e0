#pragma once

#include <memory>

#include "models/flags/collector_kind.hpp"
#include "models/heap/coverage.hpp"
#include "models/vm.hpp"
#include "sim/random.hpp"

namespace jvmsim {

/// What collections do to soft references, loaders and Metaspace. The collector says when.
class ClassSide {
public:
    virtual ~ClassSide() = default;

    /// Clears the idle soft references that a young collection covers.
    virtual void scavenge(const Coverage& young, Bytes free_heap) = 0;
    /// Notes the covered loaders that nothing holds strongly. No others can die in this marking.
    virtual void begin_marking(const Coverage& coverage) = 0;
    /// Changes which soft references this marking may clear.
    virtual void cover_references(const Coverage& coverage) = 0;
    /// Clears soft references (all of them if `free_heap` is negative), unloads, and says how many classes went.
    virtual Count finish_marking(Bytes free_heap, bool unload) = 0;
    /// Gives the memory of unloaded classes back.
    virtual void purge() = 0;
    virtual void resize_metaspace() = 0;

    [[nodiscard]] virtual MetaspaceUsage usage() const = 0;
    [[nodiscard]] virtual Count loaders() const = 0;
    /// Entries that short-lived loaders have added to the SystemDictionary for their parents' classes.
    [[nodiscard]] virtual Count lookups() const = 0;
};

/// What the collector does between pauses: CPU work on some threads, or a wait. The driver runs it down.
struct Background {
    int threads = 0;
    /// For each thread.
    Duration work{};
    Duration until = never;
};

/// A heap and the rules for collecting it.
class Collector {
public:
    struct Context {
        Vm& vm;
        Lifetimes& lifetimes;
        ClassSide& classes;
        /// How much the length of each pause and phase varies, as a share of it.
        double noise;
        Random random;
    };

    explicit Collector(const Context& context);
    virtual ~Collector() = default;

    /// Puts the started JVM's objects where start-up would have left them. False if they do not fit.
    bool start(const Cohort& live, const Cohort& garbage);

    /// How many bytes, in objects of this size, can be placed before the collector acts.
    [[nodiscard]] virtual Bytes room(Bytes object_size) const = 0;
    /// No more than `room`.
    virtual void place(const Cohort& cohort, Bytes object_size) = 0;
    /// Collects or expands until one more such object fits, or names the error.
    virtual Outcome make_room(Bytes object_size) = 0;

    virtual void system_gc() { collect_fully(cause::system_gc, false); }
    virtual void collect_fully(std::string_view cause, bool clear_soft_references) = 0;
    /// Asks for a concurrent cycle that will unload classes and code. False if this collector has none.
    virtual bool request_unloading_cycle(std::string_view /*cause*/) { return false; }
    /// Whether a full collection is tried before the one that clears soft references.
    [[nodiscard]] virtual bool has_plain_full_gc() const { return true; }

    [[nodiscard]] Background& background() { return background_; }
    virtual void background_done() {}

    [[nodiscard]] virtual HeapUsage usage() const = 0;
    /// The committed heap that has ever been written to, and so takes real memory.
    [[nodiscard]] Bytes touched() const;

protected:
    struct PauseCosts {
        double base;
        double per_byte;
        double per_object;
        double per_class;
    };

    /// Threads allocate through buffers, and about this much of eden is left unused in them.
    static constexpr double tlab_waste = 0.01;

    virtual bool place_in_old(const Cohort& cohort) = 0;

    /// Why the next pause happens.
    void because(Reason reason) { reason_ = reason; }
    [[nodiscard]] Pause begin_pause(Pause::Kind kind, std::string_view cause, int workers = 1);
    /// Stops the world for `nanos`, and says how long that was.
    Duration end_pause(Pause& pause, double nanos);

    /// The threads of a parallel pause.
    [[nodiscard]] int workers() const;
    [[nodiscard]] double speedup(int workers) const;
    [[nodiscard]] double young_nanos(const PauseCosts& costs, const Census& copied, int workers) const;
    [[nodiscard]] double full_nanos(const PauseCosts& costs, const Census& live, Count unloaded, int workers) const;
    [[nodiscard]] double unloading_nanos(Count unloaded) const;

    /// An expected time, as this run has it. `spread` scales the noise.
    Duration vary(double nanos, double spread = 1);
    void work_concurrently(double nanos);
    void wait_until(Duration time) { background_ = {.until = time}; }

    /// The class side of a full collection: all is covered, and memory is given back at once.
    Count unload_everywhere(bool clear_soft_references);
    /// Soft references may stay idle for longer the more is free, as of the last time that this was called.
    void note_free_heap() { free_heap_ = vm.flags.integer("MaxHeapSize") - usage().used(); }
    [[nodiscard]] Bytes free_heap() const { return free_heap_; }
    [[nodiscard]] Duration now() const { return vm.timeline.now(); }

    Vm& vm;
    Lifetimes& lifetimes;
    ClassSide& classes;

private:
    Background background_;
    Reason reason_;
    bool cleared_soft_references_ = false;
    Bytes free_heap_;
    Bytes most_young_ = 0;
    Bytes most_old_ = 0;
    /// When the last full collection began.
    Count loaders_before_ = 0;
    double noise_;
    Random random_;
    /// Of this whole run, as when a machine has a bad day.
    double slowdown_;
};

std::unique_ptr<Collector> make_collector(CollectorKind kind, const Collector::Context& context);

}  // namespace jvmsim
