#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/range_set.hpp"

namespace jvmsim {

/// Neighbouring methods in the same state.
struct MethodRun {
    static constexpr Count none = -1;

    Range methods;
    /// Of each, since its Method object was made; it stops counting once there is an accessor.
    Count calls = 0;
    /// The number of the first method's accessor in its loader group, and of its entry in the soft cache.
    Count accessor = none;
    Count cache_entry = none;
    /// The soft clock when the class's cache was last used.
    Duration stamp{};
    bool ever_called = false;

    [[nodiscard]] Count size() const { return methods.size(); }
};

/// The state of every method of a group, as runs that split when part of one changes and merge when they agree again.
class MethodRuns {
public:
    explicit MethodRuns(Count methods) : runs_{{.methods = {0, methods}}} {}

    [[nodiscard]] const std::vector<MethodRun>& all() const { return runs_; }
    [[nodiscard]] const MethodRun& at(Count method) const { return runs_[index_of(method)]; }

    /// Lets `change` alter each run of exactly these methods.
    template <class Change>
    void update(Range methods, Change change) {
        const std::size_t first = split(methods.begin);
        const std::size_t last = split(methods.end);
        for (std::size_t index = first; index < last; ++index) change(runs_[index]);
        merge(first == 0 ? 0 : first - 1, std::min(last + 1, runs_.size()));
    }

private:
    [[nodiscard]] std::size_t index_of(Count method) const;
    /// The index of the run that begins at `method`.
    std::size_t split(Count method);
    void merge(std::size_t first, std::size_t last);

    std::vector<MethodRun> runs_;
};

}  // namespace jvmsim
