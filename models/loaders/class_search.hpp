#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/costs.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// One search for a class by name: the locks that it takes, and the time that it spends under them.
///
///     [lock webapp  [lock app  app's jars]  webapp's jars]        parent first
///     [lock webapp  webapp's jars  [lock app  app's jars]]        child first
///
/// A child holds its lock while its parent searches. An ordinary loader is its own lock; a parallel-capable one has a
/// lock for each name, so threads queue there only when they ask for the same class.
struct ClassSearch {
    struct Stage {
        enum class Kind : std::uint8_t { lock, work, unlock };

        Kind kind;
        std::size_t loader;
        double nanos = 0;
    };

    /// What it does to one loader.
    struct Visit {
        Count asks = 0;
        Count misses = 0;
        bool reads_jars = false;
        double locked_nanos = 0;
    };

    /// A search that asks nobody yet, for one of so many names that come in turn.
    ClassSearch(const std::vector<LoaderSpec>& loaders, const Costs& costs, Count names);
    ClassSearch() = default;

    /// Adds `times` calls of this loader's loadClass. True if they find the class.
    bool ask(std::size_t loader, Count times, std::optional<std::size_t> found_in = {});

    Count names = 1;
    std::vector<Stage> stages;
    /// One for each loader.
    std::vector<Visit> visits;
    double nanos = 0;
    double garbage = 0;

private:
    void work(std::size_t loader, double time);
    void miss(std::size_t loader, Count times);

    const std::vector<LoaderSpec>* loaders_ = nullptr;
    const Costs* costs_ = nullptr;
};

/// How often log4j2 asks for the class of a stack frame that it cannot resolve. All but once it asks its own loader,
/// and once the thread's context loader.
Count attempts_for_frame(const LogException& log);

/// Whether the layout itself prints each frame's jar and version.
bool renders_extended(const LogException& log);

}  // namespace jvmsim
