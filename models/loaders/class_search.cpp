#include "models/loaders/class_search.hpp"

namespace jvmsim {
namespace {

// The releases of log4j2 that changed a rule.
constexpr int drops_for_name = 22;
constexpr int drops_throwable_proxy = 25;

}  // namespace

ClassSearch::ClassSearch(const std::vector<LoaderSpec>& loaders, const Costs& costs, Count names)
    : names(names), visits(loaders.size()), loaders_(&loaders), costs_(&costs) {}

void ClassSearch::work(std::size_t loader, double time) {
    stages.push_back({Stage::Kind::work, loader, time});
    nanos += time;
}

void ClassSearch::miss(std::size_t loader, Count times) {
    const LoaderSpec& spec = (*loaders_)[loader];
    const Costs& costs = *costs_;
    // Names that come in turn either all fit in a cache, or each is evicted before its next turn.
    const double jars = names <= spec.not_found_cache ? 0 : real(spec.jars);
    work(loader, real(times) * (costs["miss_per_loader"] + costs["miss_per_jar"] * jars));
    garbage += real(times) * (costs["miss_garbage_per_loader"] + costs["miss_garbage_per_jar"] * jars);
    visits[loader].misses += times;
    visits[loader].reads_jars = jars > 0;
}

bool ClassSearch::ask(std::size_t loader, Count times, std::optional<std::size_t> found_in) {
    const LoaderSpec& spec = (*loaders_)[loader];
    const double before = nanos;
    stages.push_back({Stage::Kind::lock, loader});
    bool found = loader == found_in;
    if (found) {
        work(loader, real(times) * (*costs_)["class_lookup"]);
    } else {
        if (spec.child_first) miss(loader, times);
        found = loader != 0 && ask(spec.parent, times, found_in);
        if (!spec.child_first && !found) miss(loader, times);
    }
    stages.push_back({Stage::Kind::unlock, loader});
    visits[loader].asks += times;
    visits[loader].locked_nanos += nanos - before;
    return found;
}

bool renders_extended(const LogException& log) {
    return log.pattern == LogException::Pattern::extended ||
           (log.pattern == LogException::Pattern::unspecified && log.log4j < drops_throwable_proxy);
}

Count attempts_for_frame(const LogException& log) {
    // An AsyncAppender copies the event on the caller's thread, and the copy resolves every frame, whatever the layout.
    const bool copies = log.async_appender && log.log4j < drops_throwable_proxy;
    if (!renders_extended(log) && !copies) return 0;
    return log.log4j < drops_for_name ? 4 : 3;
}

}  // namespace jvmsim
