#include "models/loaders/jar_files.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmsim {

Count JarFiles::search(Count searches, Span when, bool at_random) {
    if (spec_.close_jars_every == never && spec_.close_jars_after == never) return 0;
    const Duration previous = std::exchange(last_search_, std::max(when.to, last_search_));
    const bool averages = at_random && searches > 1;
    double openings = 0;
    if (spec_.close_jars_every != never) {
        // Once in each new period that has a search.
        const double periods = real(last_search_ / spec_.close_jars_every - previous / spec_.close_jars_every);
        openings = std::min(periods, real(searches));
        if (averages && periods > 1) openings = 1 + (periods - 1) * (1 - std::pow(1 - 1 / periods, real(searches - 1)));
    } else {
        const Duration gap = std::max((last_search_ - previous) / searches, 1ns);
        const double long_gaps = averages                       ? std::exp(-ratio(spec_.close_jars_after, gap))
                                 : gap > spec_.close_jars_after ? 1
                                                                : 0;
        openings = real(searches) * long_gaps;
    }
    return openings_.take(openings) * spec_.jars;
}

}  // namespace jvmsim
