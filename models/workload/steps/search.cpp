#include "models/workload/steps/steps.hpp"
#include "models/workload/steps/warm_up.hpp"
#include "sim/carry.hpp"

namespace jvmsim {
namespace {

/// What class searches leave behind: garbage, misses and opened jars. Their time is spent under locks, and is the
/// driver's business.
class Searches {
public:
    Searches(const Site& site, bool for_stack_frames)
        : search_(site.op.search),
          jvm_(site.jvm),
          for_stack_frames_(for_stack_frames),
          at_random_(site.activity().poisson || site.op.step->chance < 1) {}

    [[nodiscard]] double garbage_each() const { return search_.garbage; }

    /// Says how long it took to open jars.
    [[nodiscard]] double report(Count searches) const {
        const Timeline& timeline = jvm_.timeline();
        Count opened = 0;
        for (std::size_t index = 0; index < search_.visits.size() && searches > 0; ++index) {
            const ClassSearch::Visit& visit = search_.visits[index];
            NamedLoader& loader = jvm_.loader_graph().named(index);
            if (visit.misses == 0 || !loader.spec().declared) continue;
            timeline.spread(LoaderMisses{loader.spec().name, searches * visit.misses, for_stack_frames_});
            const Count jars = visit.reads_jars ? loader.jars().search(searches, timeline.stretch(), at_random_) : 0;
            if (jars > 0) timeline.spread(JarsOpened{loader.spec().name, jars});
            opened += jars;
        }
        return real(opened) * jvm_.vm().costs["jar_open"];
    }

private:
    const ClassSearch& search_;
    Jvm& jvm_;
    bool for_stack_frames_;
    bool at_random_;
};

/// Builds and formats an exception, and searches for the class of each accessor's frame in it.
class LogAction final : public Action {
public:
    LogAction(const LogException& step, const Site& site)
        : memory_(site.jvm.memory()),
          searches_(site, true),
          resolves_frames_(attempts_for_frame(step) > 0),
          warm_up_(memory_.vm.costs["log_warm_up"], 20'000) {
        const Costs& costs = memory_.vm.costs;
        const double depth = real(std::ssize(site.op.enclosing));
        nanos_ = resolves_frames_ ? costs["log_extended"] + depth * costs["log_extended_per_frame"]
                                  : costs["log_plain"] + depth * costs["log_plain_per_frame"];
        nanos_ += costs["log_event"];
        garbage_ = resolves_frames_ ? costs["log_extended_garbage"] + depth * costs["log_extended_garbage_per_frame"]
                                    : costs["log_plain_garbage"] + depth * costs["log_plain_garbage_per_frame"];
    }

    Done run(Count passes, double frames) override {
        const Count searches = resolves_frames_ ? frames_.take(frames) : 0;
        if (!memory_.discard(whole(real(passes) * garbage_ + real(searches) * searches_.garbage_each()))) return {};
        return {passes, real(passes) * nanos_ + warm_up_.spend(passes) + searches_.report(searches)};
    }

    [[nodiscard]] Outlook outlook(double frames) const override {
        return {.nanos = nanos_ + warm_up_.nanos_each(),
                .heap_share = heap_share(memory_, garbage_ + frames * searches_.garbage_each()),
                .runs = real(warm_up_.stage_left())};
    }

private:
    Memory& memory_;
    Searches searches_;
    bool resolves_frames_;
    WarmUp warm_up_;
    Carry frames_;
    double nanos_ = 0;
    double garbage_ = 0;
};

/// Each new name leaves a lock object, for ever, in every parallel-capable loader that is asked.
class FindClassAction final : public Action {
public:
    FindClassAction(const FindClass& step, const Site& site)
        : memory_(site.jvm.memory()),
          searches_(site, false),
          names_(step.names),
          most_searches_(step.names <= step.cache ? step.names : unlimited),
          locks_(memory_.lifetimes.add_source(28)) {
        for (std::size_t loader = 0; loader < site.scenario.loaders.size(); ++loader) {
            const bool has_lock_map =
                site.op.search.visits[loader].asks > 0 && site.scenario.loaders[loader].parallel_capable;
            if (has_lock_map) heap_per_name_ += memory_.vm.costs.bytes("lock_map_entry");
        }
        // Above the application loader stands the JDK's own extension or platform loader.
        if (site.op.search.visits.front().asks > 0) heap_per_name_ += memory_.vm.costs.bytes("lock_map_entry");
        if (heap_per_name_ > 0) heap_per_name_ += memory_.vm.costs.bytes("class_name_heap");
    }

    Done run(Count passes, double /*frames*/) override {
        const Count searches = std::min(passes, most_searches_ - searched_);
        if (!memory_.discard(scaled(searches, searches_.garbage_each())) ||
            !memory_.allocate_up_to(locks_, std::min(searched_ + searches, names_) * heap_per_name_))
            return {};
        const Count name = std::exchange(searched_, searched_ + searches) % names_;
        return {passes, real(passes) * own_nanos() + searches_.report(searches), searches, name};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        if (searched_ == most_searches_) return {.nanos = own_nanos()};
        const bool is_new = searched_ < names_;
        return {.nanos = own_nanos(),
                .accessor_share = 1,
                .heap_share = heap_share(memory_, searches_.garbage_each() + (is_new ? real(heap_per_name_) : 0)),
                .runs = real(is_new ? names_ - searched_ : unlimited)};
    }

private:
    [[nodiscard]] double own_nanos() const { return memory_.vm.costs["class_lookup"]; }

    Memory& memory_;
    Searches searches_;
    Count names_;
    Count most_searches_;
    SourceId locks_;
    Bytes heap_per_name_ = 0;
    Count searched_ = 0;
};

}  // namespace

std::unique_ptr<Action> action_for(const LogException& step, const Site& site) {
    return std::make_unique<LogAction>(step, site);
}

std::unique_ptr<Action> action_for(const FindClass& step, const Site& site) {
    return std::make_unique<FindClassAction>(step, site);
}

ClassSearch search_of(const Op& op, const Scenario& scenario, const Costs& costs) {
    if (const auto* const find = std::get_if<FindClass>(&op.step->action)) {
        ClassSearch search(scenario.loaders, costs, find->names);
        search.ask(find->loader, 1, find->found_in);
        return search;
    }
    if (op.kind != Op::Kind::log_extended) return {};
    ClassSearch search(scenario.loaders, costs, op.names);
    search.ask(0, attempts_for_frame(std::get<LogException>(op.step->action)) - 1);
    search.ask(scenario.activities[op.activity].context_loader, 1);
    return search;
}

}  // namespace jvmsim
