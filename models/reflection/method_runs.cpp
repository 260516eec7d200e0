#include "models/reflection/method_runs.hpp"

namespace jvmsim {
namespace {

Count advanced(Count number, Count by) { return number == MethodRun::none ? number : number + by; }

bool continues(const MethodRun& run, const MethodRun& next) {
    return run.calls == next.calls && run.stamp == next.stamp && run.ever_called == next.ever_called &&
           advanced(run.accessor, run.size()) == next.accessor &&
           advanced(run.cache_entry, run.size()) == next.cache_entry;
}

}  // namespace

std::size_t MethodRuns::index_of(Count method) const {
    const auto end_of = [](const MethodRun& run) { return run.methods.end; };
    return static_cast<std::size_t>(std::ranges::upper_bound(runs_, method, {}, end_of) - runs_.begin());
}

std::size_t MethodRuns::split(Count method) {
    const std::size_t index = index_of(method);
    if (index == runs_.size() || runs_[index].methods.begin == method) return index;
    MethodRun rest = runs_[index];
    runs_[index].methods.end = rest.methods.begin = method;
    rest.accessor = advanced(rest.accessor, runs_[index].size());
    rest.cache_entry = advanced(rest.cache_entry, runs_[index].size());
    runs_.insert(runs_.begin() + static_cast<std::ptrdiff_t>(index) + 1, rest);
    return index + 1;
}

void MethodRuns::merge(std::size_t first, std::size_t last) {
    std::size_t kept = first;
    for (std::size_t index = first + 1; index < last; ++index) {
        if (continues(runs_[kept], runs_[index])) {
            runs_[kept].methods.end = runs_[index].methods.end;
        } else {
            runs_[++kept] = runs_[index];
        }
    }
    runs_.erase(runs_.begin() + static_cast<std::ptrdiff_t>(kept) + 1,
                runs_.begin() + static_cast<std::ptrdiff_t>(last));
}

}  // namespace jvmsim
