#include "models/loaders/chunk_ledger.hpp"

#include <algorithm>

namespace jvmsim {

bool ChunkLedger::take_up_to(Count total, Memory& memory) {
    if (total <= taken_) return true;
    arrivals_.clear();
    memory.error = memory.metaspace.take(area_, size_, total - taken_, arrivals_, *memory.collector);
    for (const Extent& extent : arrivals_) {
        if (runs_.empty() || runs_.back().place != extent.place || runs_.back().chunks.end != taken_) {
            runs_.push_back({{taken_, taken_}, extent.place});
        }
        taken_ += extent.chunks;
        runs_.back().chunks.end = taken_;
    }
    return !memory.failed();
}

void ChunkLedger::release(Range chunks, Metaspace& metaspace) {
    const auto first = std::ranges::upper_bound(runs_, chunks.begin, {}, [](const Run& run) { return run.chunks.end; });
    auto last = first;
    for (; last != runs_.end() && last->chunks.begin < chunks.end; ++last) {
        metaspace.release(area_, size_, {last->place, last->chunks.within(chunks).size()});
    }
    if (first == last) return;
    const Run before{{first->chunks.begin, chunks.begin}, first->place};
    const Run after{{chunks.end, last[-1].chunks.end}, last[-1].place};
    auto gap = runs_.erase(first, last);
    if (!after.chunks.empty()) gap = runs_.insert(gap, after);
    if (!before.chunks.empty()) runs_.insert(gap, before);
}

}  // namespace jvmsim
