#pragma once

#include <cstddef>
#include <vector>

#include "sim/range_set.hpp"

namespace jvmsim {

using SourceId = std::size_t;

/// Objects that one source made one after another. The heap holds cohorts, never objects.
struct Cohort {
    SourceId source = 0;
    /// Positions in the source's stream of bytes.
    Range bytes;
};

/// Which of the bytes ever allocated are dead. Each source (a step, a group of loaders) numbers its bytes in the order
/// it makes them, and reports ranges as they die; collectors only ask what is live.
class Lifetimes {
public:
    /// `metadata_roots`: loaders and class mirrors. Every collection finds these alive until they are unloaded.
    SourceId add_source(Bytes object_size, bool metadata_roots = false) {
        sources_.push_back({.object_size = object_size, .metadata_roots = metadata_roots});
        return sources_.size() - 1;
    }

    Cohort make(SourceId source, Bytes size) {
        Bytes& made = sources_[source].made;
        made += size;
        return {source, {made - size, made}};
    }

    void die(SourceId source, Range bytes) { sources_[source].dead.add(bytes); }

    [[nodiscard]] std::size_t sources() const { return sources_.size(); }
    [[nodiscard]] Bytes made(SourceId source) const { return sources_[source].made; }
    [[nodiscard]] Bytes object_size(SourceId source) const { return sources_[source].object_size; }
    [[nodiscard]] bool metadata_roots(SourceId source) const { return sources_[source].metadata_roots; }
    [[nodiscard]] const RangeSet& dead(SourceId source) const { return sources_[source].dead; }
    [[nodiscard]] Bytes live(SourceId source) const { return made(source) - dead(source).size(); }

    [[nodiscard]] Bytes live(const Cohort& cohort) const {
        return cohort.bytes.size() - dead(cohort.source).size_within(cohort.bytes);
    }

    template <class Visit>
    void for_each_live_part(const Cohort& cohort, Visit visit) const {
        Bytes from = cohort.bytes.begin;
        dead(cohort.source).for_each_within(cohort.bytes, [&](Range gone) {
            if (from < gone.begin) visit(Cohort{cohort.source, {from, gone.begin}});
            from = gone.end;
        });
        if (from < cohort.bytes.end) visit(Cohort{cohort.source, {from, cohort.bytes.end}});
    }

    /// For a copy taken when marking began: the loaders that this marking unloaded are dead in it too.
    void learn_unloaded(const Lifetimes& now) {
        for (SourceId source = 0; source < sources_.size(); ++source) {
            if (metadata_roots(source)) sources_[source].dead = now.dead(source);
        }
    }

private:
    struct Source {
        Bytes object_size;
        bool metadata_roots;
        Bytes made = 0;
        RangeSet dead{};
    };

    std::vector<Source> sources_;
};

}  // namespace jvmsim
