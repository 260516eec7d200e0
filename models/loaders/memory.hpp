#pragma once

#include "models/metaspace/metaspace.hpp"

namespace jvmsim {

/// The two places that the application's work takes memory from.
///
/// An OutOfMemoryError sets `error`, and everything that allocates stops short while it is set.
struct Memory {
    Vm& vm;
    Lifetimes& lifetimes;
    Metaspace& metaspace;
    Collector* collector = nullptr;
    /// For what is dead as soon as it is made.
    SourceId garbage = lifetimes.add_source(64);
    Outcome error = Outcome::completed;
    Bytes allocated = 0;

    [[nodiscard]] bool failed() const { return error != Outcome::completed; }

    /// Allocates whole objects of a source, as many of `size` bytes as fit before the next collection, and at least
    /// one. Says how many bytes that was; 0 after an error, or if collecting has outlasted the run.
    Bytes allocate_some(SourceId source, Bytes size);

    /// Brings what `source` has made up to `total`. False if that failed.
    bool allocate_up_to(SourceId source, Bytes total);

    bool discard(Bytes size);
};

}  // namespace jvmsim
