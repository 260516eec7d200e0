#pragma once

#include "models/flags/launch.hpp"
#include "models/loaders/loader_graph.hpp"
#include "models/reflection/method_runs.hpp"
#include "models/reflection/soft_clock.hpp"

namespace jvmsim {

/// Reflective targets that are called in turn.
///
///     class ~~soft~~> reflection data -> Method -> accessor -> its class -> a DelegatingClassLoader of its own
///
/// A Method is called natively until its count passes the threshold, and then through a generated accessor. If the
/// application does not hold the Method, clearing the soft reference frees the accessor and restarts the count.
/// With method handles the same counter leads to a hidden class, which no stack trace shows.
/// Constructors inflate in the same way; those for serialization have an accessor from their first use.
class MethodGroup final : public SoftReferences {
public:
    struct Calls {
        /// Fewer than were asked for only after an error.
        Count passes = 0;
        /// Calls that ran inside a GeneratedMethodAccessor frame. In each pass they are the last ones.
        Count through_accessor = 0;
        /// CPU time for making accessors.
        double one_off_nanos = 0;
    };

    /// How busy the calling threads are, which decides whether they race.
    struct Crowd {
        int threads;
        std::function<double()> passes_per_second;
        bool at_random;
    };

    MethodGroup(const MethodGroupSpec& spec, LoaderGraph& loaders, Memory& memory, const SoftClock& clock);
    MethodGroup(const MethodGroup&) = delete;
    MethodGroup& operator=(const MethodGroup&) = delete;
    ~MethodGroup() override = default;

    /// Each pass takes the next method, and calls it `calls_each` times.
    Calls invoke(Count passes, Count calls_each, const Crowd& crowd);

    /// Forgets the covered classes whose cache was last used before `cutoff`, which frees their accessors.
    void clear_idle(const RangeSet& covered_bytes, Duration cutoff, Duration allowed) override;

    [[nodiscard]] const MethodGroupSpec& spec() const { return spec_; }
    [[nodiscard]] SourceId source() const override { return source_; }
    [[nodiscard]] Count next_method() const { return cursor_; }

    /// The CPU time of one pass, if this share of its calls goes through accessors.
    [[nodiscard]] double pass_nanos(Count calls, double accessor_share) const;

    /// What the coming passes will be like.
    struct Outlook {
        /// For how many it holds.
        Count passes;
        double accessor_share;
        double heap_per_pass;
        double one_off_nanos;
    };
    [[nodiscard]] Outlook outlook(Count calls_each) const;

private:
    [[nodiscard]] Count passes_before_inflation(Count calls_each) const;
    /// A method's accessor is instantiated reflectively. With no native first call, that takes a constructor accessor
    /// too.
    [[nodiscard]] bool needs_second_class() const;
    [[nodiscard]] bool inflates(const MethodRun& run, Count calls) const;
    [[nodiscard]] Count whole_rounds(Count passes, Count calls_each) const;
    bool look_up(Range methods);
    bool call_for_first_time(Count methods);
    bool call(Range methods, Count calls_each, const Crowd& crowd, Calls& done);
    bool inflate(Count methods, const Crowd& crowd, Calls& done);
    bool generate(LoaderGroup& group, Count classes, ClassesLoaded::Kind kind, Calls& done);

    const MethodGroupSpec& spec_;
    Memory& memory_;
    const SoftClock& clock_;
    NamedLoader& owner_;
    ReflectionMode mode_;
    /// The call that makes the accessor is the one after these.
    Count threshold_;
    SourceId source_;
    Bytes entry_bytes_;
    RangeSet held_;
    LoaderGroup* accessors_;
    /// Losers of the race, and the accessors that make accessors. Nothing holds them for long.
    LoaderGroup* extras_;
    RangeSet held_extras_;
    MethodRuns runs_;
    Count cursor_ = 0;
    double duplicates_due_ = 0;
};

}  // namespace jvmsim
