#pragma once

#include "study/fit/curve.hpp"
#include "study/fit/history.hpp"

namespace jvmsim::fit {

/// What an application keeps of what it allocates.
struct HeapFit {
    /// This share of all bytes lives until `lifetime` more have been allocated.
    struct Pool {
        double share;
        double lifetime;
    };

    /// The shortest-lived first.
    std::vector<Pool> pools;
    /// What is never let go, against time: start-up's data, caches that are still filling, and leaks.
    Curve growth;
    /// Live when the log begins.
    double baseline = 0;
    /// Collections of the old generation show that the growth has not ended.
    bool leaks = false;
    /// Too few of them show how long promoted objects live.
    bool guesses_old_lifetimes = false;
};

/// Multiplies the log's figures before they are fitted. They include what the model adds by itself, such as the
/// unused ends of copy buffers and loaders that wait to be unloaded.
struct HeapCorrections {
    double survivors = 1;
    double promoted = 1;
    double live = 1;
};

/// Each young pause says how much lives of what is in two ranges of age, and each collection of the old generation
/// says it for all ages. Those are linear equations in the sizes of pools with fixed lifetimes.
HeapFit fit_heap(const History& history, const Curve& allocation, const HeapCorrections& corrections);

}  // namespace jvmsim::fit
