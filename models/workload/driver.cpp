#include "models/workload/driver.hpp"

#include "models/workload/leaper.hpp"
#include "models/workload/watchdog.hpp"

namespace jvmsim {
namespace {

class Driver final : private Threads::Host {
public:
    Driver(const Scenario& scenario, Jvm& jvm)
        : scenario_(scenario),
          jvm_(jvm),
          timeline_(jvm.timeline()),
          background_(jvm.collector().background()),
          watchdog_(timeline_, scenario.time_limit, scenario.exact),
          application_(scenario, jvm, watchdog_),
          leaping_(activities_to_leap(application_)),
          leaper_(application_, leaping_),
          scheduler_(jvm.vm().cpus),
          threads_(application_.program(), exact_crews(), application_.gates(), scheduler_, *this,
                   {.stream = 1, .even_draws = false, .batches_calls = !scenario.exact, .end = scenario.duration}) {}

    void run_until(Duration stop, const LevelSink& levels) {
        const auto report_levels = [&] {
            if (levels) levels(timeline_.now(), jvm_.collector().usage(), jvm_.memory().metaspace.usage());
        };
        watchdog_.expect_end(std::min(stop, expected_end()));
        while (alive_ && timeline_.now() < stop && !timeline_.over() && !(threads_.done() && leaper_.done())) {
            watchdog_.turn();
            const Duration next = next_event();
            if (next >= never) break;
            advance_to(std::min(next, stop));
            report_levels();
            if (alive_ && background_is_due()) {
                jvm_.collector().background_done();
                scheduler_.freeze_until(timeline_.now());
            }
            if (alive_) threads_.run_ready();
            if (!leaper_.empty()) leaper_.absorb_pause();
            if (alive_ && timeline_.now() >= next_look_) look_at_process();
            report_levels();
        }
    }

    void look_at_threads(Snapshot& snapshot) {
        snapshot.threads = threads_.states();
        for (ThreadState& thread : leaper_.states(scheduler_.running() + background_.threads))
            snapshot.threads.push_back(std::move(thread));
        snapshot.sampled = !leaper_.empty();
    }

    void run() {
        run_until(never, {});
        scheduler_.freeze_until(std::min(timeline_.now(), timeline_.end()));
        if (alive_) leaper_.begin_those_under_way();
        if (alive_ && jvm_.memory().failed()) jvm_.survive_error();
        threads_.report_blocked();
        report_cpu();
        // Observers may read the leaper's samples until they hear of the end.
        jvm_.finish();
    }

private:
    [[nodiscard]] std::vector<Threads::Crew> exact_crews() const {
        std::vector<Threads::Crew> crews;
        for (std::size_t index = 0; index < scenario_.activities.size(); ++index) {
            const Activity& activity = scenario_.activities[index];
            if (std::ranges::count(leaping_, index) > 0) continue;
            crews.push_back({index, activity.rate, activity.poisson, activity.start, activity.count, activity.timeout});
        }
        return crews;
    }

    /// Leaving out pauses and the activities' waits for each other.
    [[nodiscard]] Duration expected_end() const {
        const std::vector<OpCost> costs = application_.costs();
        Duration end{};
        for (std::size_t index = 0; index < scenario_.activities.size(); ++index) {
            const Activity& activity = scenario_.activities[index];
            if (activity.count == unlimited) return scenario_.duration;
            const Demand demand = demand_of(application_.program(), index, costs);
            const double each = std::max(demand.service() / activity.threads, demand.cpu / jvm_.vm().cpus);
            const Duration all_due = activity.rate ? activity.rate->time_of(real(activity.count)) : 0ns;
            end = std::max(end, activity.start + std::max(all_due, from_seconds(real(activity.count) * each)));
        }
        if (std::min(end, scenario_.duration) > longest_time)
            throw TooLong("the counts are not reached in ten years; give the scenario a \"duration\"");
        return std::min(end, scenario_.duration);
    }

    Duration next_event() {
        scheduler_.set_outsiders(background_.threads);
        Duration next = std::min(timeline_.end(), background_.until);
        if (!leaper_.empty()) {
            if (scenario_.jvm.container_limit < unlimited) next = std::min(next, next_look_);
            const Leaper::Plan plan = leaper_.plan(scheduler_.running() + background_.threads);
            scheduler_.limit_speed(plan.outsider_speed);
            next = std::min(next, plan.stop);
        }
        if (background_.threads > 0)
            next = std::min(next, scheduler_.time_when_served(scheduler_.served() + background_.work));
        return std::max(std::min(next, scheduler_.next_time()), scheduler_.now());
    }

    void advance_to(Duration time) {
        const Duration served = scheduler_.served();
        scheduler_.run_until(time);
        if (background_.threads > 0) {
            const Duration worked = std::min(scheduler_.served() - served, background_.work);
            background_.work -= worked;
            background_cpu_ += worked * background_.threads;
        }
        timeline_.move_to(time);
        if (leaper_.empty()) return;
        alive_ = leaper_.leap_to(time);
        scheduler_.freeze_until(timeline_.now());
    }

    [[nodiscard]] bool background_is_due() const {
        if (timeline_.over()) return false;
        return background_.threads > 0 ? background_.work <= 0ns : background_.until <= timeline_.now();
    }

    /// The exact threads' CPU time and the process's size are reported in stretches, not step by step.
    void look_at_process() {
        next_look_ = timeline_.now() + 10ms + timeline_.now() / 512;
        report_cpu();
        alive_ = jvm_.fits_container();
    }

    void report_cpu() {
        const Duration total = scheduler_.busy() + background_cpu_;
        if (total > cpu_reported_) timeline_.emit({cpu_reported_at_, scheduler_.now()}, CpuUsed{total - cpu_reported_});
        cpu_reported_ = total;
        cpu_reported_at_ = scheduler_.now();
    }

    Action::Done perform(std::size_t op, Count units) override {
        Action& action = application_.action(op);
        const Count asked = std::min(units, action.slice());
        const Action::Done done = action.run(asked, 0);
        return done.units < asked ? Action::Done{} : done;
    }

    Action::Done searched(std::size_t op) override {
        const double nanos = application_.action(op).run(0, 1).nanos;
        return {jvm_.memory().failed() ? 0 : 1, nanos};
    }

    void timed_out(std::size_t activity) override {
        timeline_.emit(IterationsTimedOut{scenario_.activities[activity].name, 1});
    }

    void got_busier(std::size_t activity, Count threads) override { jvm_.footprint().note_busy(activity, threads); }

    Action::Done perform_calls(std::size_t op, Count calls) override {
        const Program& program = application_.program();
        const Count asked = std::min(calls, whole(slice_nanos / inner_nanos(program, op, application_.costs())) + 1);
        const Application::Passes ran = application_.run(op + 1, program.ops[op].end, asked, 0);
        return ran.done < asked ? Action::Done{} : Action::Done{asked, ran.nanos};
    }

    [[nodiscard]] Duration now() const override { return timeline_.now(); }

    void finished(std::size_t /*activity*/, Duration latency, Duration /*blocked*/) override {
        timeline_.emit(IterationFinished{latency});
    }

    bool lost_iteration() override { return alive_ = jvm_.memory().failed() && jvm_.survive_error(); }

    void blocked(Span when, Count threads, std::size_t loader) override {
        const LoaderSpec& spec = scenario_.loaders[loader];
        timeline_.emit(when, ThreadsBlocked{spec.name, spec.parallel_capable, when.length() * threads, threads});
    }

    const Scenario& scenario_;
    Jvm& jvm_;
    Timeline& timeline_;
    Background& background_;
    Watchdog watchdog_;
    Application application_;
    std::vector<std::size_t> leaping_;
    Leaper leaper_;
    Scheduler scheduler_;
    Threads threads_;
    bool alive_ = true;
    Duration next_look_{};
    Duration background_cpu_{};
    Duration cpu_reported_{};
    Duration cpu_reported_at_{};
};

}  // namespace

void drive(const Scenario& scenario, Jvm& jvm) { Driver(scenario, jvm).run(); }

void drive_to(const Scenario& scenario, Jvm& jvm, Duration time, const LevelSink& levels, Snapshot& snapshot) {
    Driver driver(scenario, jvm);
    driver.run_until(time, levels);
    driver.look_at_threads(snapshot);
    // The steps say which loaders they hold, and live only as long as the driver.
    snapshot.loaders = jvm.loader_graph().states();
}

}  // namespace jvmsim
