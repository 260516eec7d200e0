#pragma once

#include <cstddef>
#include <cstdint>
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
    /// Every collection finds a loader's objects alive until it is unloaded. The loader itself and its class mirrors
    /// are roots of a young collection; its maps and arrays hang from them.
    enum class Kind : std::uint8_t { ordinary, loader_roots, loader_data, softly_held };

    SourceId add_source(Bytes object_size, Kind kind = Kind::ordinary) {
        sources_.push_back({.object_size = object_size, .kind = kind});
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
    [[nodiscard]] bool holds_roots(SourceId source) const { return sources_[source].kind == Kind::loader_roots; }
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

    /// For a copy taken when marking began: what this marking unloaded or cleared is dead in it too.
    void learn_unloaded(const Lifetimes& now) {
        for (SourceId source = 0; source < sources_.size(); ++source) {
            if (sources_[source].kind != Kind::ordinary) sources_[source].dead = now.dead(source);
        }
    }

private:
    struct Source {
        Bytes object_size;
        Kind kind;
        Bytes made = 0;
        RangeSet dead{};
    };

    std::vector<Source> sources_;
};

}  // namespace jvmsim
