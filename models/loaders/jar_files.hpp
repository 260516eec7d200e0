#pragma once

#include "models/events.hpp"
#include "models/scenario.hpp"
#include "sim/carry.hpp"

namespace jvmsim {

/// A loader's jars, which a container closes now and then. The next search that misses opens every one again.
class JarFiles {
public:
    explicit JarFiles(const LoaderSpec& spec) : spec_(spec) {}

    /// So many searches ran over `when`, evenly or at random, the last at its end. Says how many jars they opened.
    Count search(Count searches, Span when, bool at_random);

private:
    const LoaderSpec& spec_;
    Duration last_search_{};
    Carry openings_;
};

}  // namespace jvmsim
