#include "models/workload/threads.hpp"

#include "models/workload/watchdog.hpp"

namespace jvmsim {
namespace {

/// Accessors of a group share lock numbers beyond this many. Threads hardly ever meet there anyway.
constexpr Count most_names = 1 << 14;

std::size_t count_threads(const Program& program, const std::vector<Threads::Crew>& crews) {
    std::size_t threads = 0;
    for (const auto& crew : crews)
        threads += static_cast<std::size_t>(program.scenario.activities[crew.activity].threads);
    return threads;
}

}  // namespace

Threads::Threads(const Program& program, std::vector<Crew> crews, std::vector<Gate>& gates, Scheduler& scheduler,
                 Host& host, Options options)
    : program_(program),
      gates_(gates),
      scheduler_(scheduler),
      host_(host),
      batches_calls_(options.batches_calls),
      end_(options.end),
      locks_(count_threads(program, crews)),
      waiting_by_loader_(program.scenario.loaders.size()) {
    const Scenario& scenario = program.scenario;
    std::vector<std::size_t> first_of_group{1};
    for (const MethodGroupSpec& group : scenario.methods) {
        first_of_group.push_back(first_of_group.back() + static_cast<std::size_t>(std::min(group.count, most_names)));
    }
    for (const Op& op : program.ops) {
        const auto* invoke = std::get_if<Invoke>(&op.step->action);
        first_name_.push_back(invoke != nullptr ? first_of_group[invoke->group] : first_of_group.back());
        if (op.kind == Op::Kind::find_class)
            first_of_group.back() += static_cast<std::size_t>(std::min(op.search.names, most_names));
        draws_.emplace_back(scenario.seed, (options.stream << 32U) + (1U << 30U) + draws_.size());
        if (options.even_draws) draws_.back().make_even();
    }
    threads_.reserve(count_threads(program, crews));
    for (Crew& crew : crews) {
        if (crew.count == 0) continue;
        ++crews_left_;
        const Random arrivals(scenario.seed, (options.stream << 32U) + (1U << 31U) + crew.activity);
        Pool& pool = pools_.emplace_back(Pool{std::move(crew), arrivals});
        for (int i = 0; i < scenario.activities[pool.crew.activity].threads; ++i) {
            pool.idle.push_back(static_cast<TaskId>(threads_.size()));
            threads_.push_back({.pool = pools_.size() - 1});
        }
        pool.next_due = pool.crew.start;
        schedule_next(pool);
        post_lookout(pool, pool.idle.back());
        pool.idle.pop_back();
    }
}

void Threads::run_ready() {
    while (!halted_ && scheduler_.now() <= end_) {
        const std::optional<TaskId> task = scheduler_.take_ready();
        if (!task) return;
        Thread& thread = thread_of(*task);
        for (bool goes_on = true; goes_on;) {
            switch (thread.state) {
                case State::awaits_arrival: pools_[thread.pool].has_lookout = false; [[fallthrough]];
                case State::wants_work: goes_on = take_work(*task, thread); break;
                case State::stepping: goes_on = step(*task, thread); break;
                case State::resolving_frames: goes_on = resolve_next_frame(thread); break;
                case State::searching: goes_on = search(*task, thread); break;
            }
        }
    }
}

void Threads::schedule_next(Pool& pool) {
    if (!pool.crew.rate) {
        const bool full = pool.most_busy == program_.scenario.activities[pool.crew.activity].threads;
        pool.next_due = pool.crew.start + (full ? 0ns : pool.issued * pool.crew.ramp);
        return;
    }
    pool.arrivals = pool.crew.poisson ? pool.arrivals + pool.next_gap : real(pool.issued);
    pool.next_due = pool.crew.start + pool.crew.rate->time_of(pool.arrivals);
    if (pool.crew.poisson) pool.next_gap = pool.random.exponential();
}

void Threads::post_lookout(Pool& pool, TaskId task) {
    pool.has_lookout = true;
    thread_of(task).state = State::awaits_arrival;
    if (pool.next_due < never) scheduler_.sleep_until(task, pool.next_due);
}

bool Threads::take_work(TaskId task, Thread& thread) {
    Pool& pool = pools_[thread.pool];
    if (pool.issued == pool.crew.count) return false;
    const Duration now = scheduler_.now();
    if (pool.next_due > now) {
        if (pool.has_lookout) {
            pool.idle.push_back(task);
        } else {
            post_lookout(pool, task);
        }
        return false;
    }
    thread.op = program_.routines[pool.crew.activity].begin;
    thread.due = pool.crew.rate ? pool.next_due : now;
    thread.blocked = 0ns;
    ++pool.issued;
    schedule_next(pool);
    if (now - thread.due > pool.crew.timeout) {
        host_.timed_out(pool.crew.activity);
        end_iteration(thread);
        return true;
    }
    thread.state = State::stepping;
    if (pool.issued - pool.ended > pool.most_busy) host_.got_busier(pool.crew.activity, ++pool.most_busy);
    if (!pool.has_lookout && !pool.idle.empty()) {
        post_lookout(pool, pool.idle.back());
        pool.idle.pop_back();
    }
    return true;
}

void Threads::end_iteration(Thread& thread) {
    Pool& pool = pools_[thread.pool];
    program_.watchdog.step();
    if (++pool.ended == pool.crew.count) --crews_left_;
    thread.state = State::wants_work;
}

bool Threads::lose_iteration(Thread& thread) {
    halted_ = !host_.lost_iteration() || scheduler_.now() >= end_;
    thread.frames.clear();
    thread.units_left = 0;
    end_iteration(thread);
    return !halted_;
}

bool Threads::end_of_list(Thread& thread) {
    if (thread.frames.empty()) {
        host_.finished(pools_[thread.pool].crew.activity, scheduler_.now() - thread.due, thread.blocked);
        end_iteration(thread);
    } else if (--thread.frames.back().calls_left > 0) {
        program_.watchdog.step();
        thread.op = thread.frames.back().op + 1;
    } else {
        thread.frames.pop_back();
    }
    return true;
}

bool Threads::compute(TaskId task, double nanos) {
    const Duration work = from_nanos(nanos);
    if (work > 0ns) scheduler_.compute(task, work);
    return work <= 0ns;
}

bool Threads::step(TaskId task, Thread& thread) {
    const std::size_t end = thread.frames.empty() ? program_.routines[pools_[thread.pool].crew.activity].end
                                                  : program_.ops[thread.frames.back().op].end;
    if (thread.op == end) return end_of_list(thread);
    const std::size_t index = thread.op;
    const Op& op = program_.ops[index];
    if (thread.units_left == 0 && gates_[index].hits(1) == 0) {
        thread.op = op.end;
        return true;
    }
    if (op.kind != Op::Kind::compute && op.kind != Op::Kind::sleep) return perform(task, thread, op);
    const double nanos = real(op.wait.time.count()) * (op.wait.exponential ? draws_[index].exponential() : 1);
    thread.op = op.end;
    if (op.kind == Op::Kind::compute) return compute(task, nanos);
    scheduler_.sleep_until(task, scheduler_.now() + from_nanos(nanos));
    return false;
}

bool Threads::perform(TaskId task, Thread& thread, const Op& op) {
    const std::size_t index = thread.op;
    const bool invokes = op.kind == Op::Kind::invoke;
    const bool enters = invokes && thread.units_left == 0;
    if (thread.units_left == 0) thread.units_left = op.units;

    const Action::Done done = invokes && !enters ? host_.perform_calls(index, thread.units_left)
                                                 : host_.perform(index, enters ? 1 : thread.units_left);
    scheduler_.freeze_until(host_.now());
    if (done.units == 0) return lose_iteration(thread);
    if (!enters) {
        thread.units_left -= done.units;
    } else if (op.end == index + 1) {
        thread.units_left = 0;
    } else if (!op.batchable || !batches_calls_) {
        thread.units_left = 0;
        thread.frames.push_back({index, op.units, done.through_accessor, done.method});
    }
    if (thread.units_left == 0) thread.op = invokes && !enters ? op.end : index + 1;
    if (op.kind == Op::Kind::log_extended) {
        thread.state = State::resolving_frames;
        thread.search_frame = 0;
    } else if (op.kind == Op::Kind::find_class && done.through_accessor > 0) {
        thread.search_frame = thread.frames.size();
        begin_search(thread, index, done.method);
    }
    return compute(task, std::max(done.nanos, 1.0));
}

bool Threads::resolve_next_frame(Thread& thread) {
    while (thread.search_frame < thread.frames.size()) {
        const Frame& frame = thread.frames[thread.search_frame++];
        if (frame.in_accessor()) return begin_search(thread, frame.op, frame.method);
    }
    thread.state = State::stepping;
    return true;
}

bool Threads::begin_search(Thread& thread, std::size_t op, Count name) {
    thread.state = State::searching;
    thread.search_stage = 0;
    thread.search_name = name_of(op, name);
    return true;
}

bool Threads::search(TaskId task, Thread& thread) {
    const std::vector<ClassSearch::Stage>& stages = program_.ops[thread.op - 1].search.stages;
    while (thread.search_stage < stages.size()) {
        const ClassSearch::Stage& stage = stages[thread.search_stage++];
        if (stage.kind == ClassSearch::Stage::Kind::work) return compute(task, stage.nanos);
        if (stage.kind == ClassSearch::Stage::Kind::unlock) {
            release(stage.loader, thread.search_name);
        } else if (!acquire(task, stage.loader, thread.search_name)) {
            return false;
        }
    }
    thread.state = State::resolving_frames;
    const Action::Done done = host_.searched(thread.op - 1);
    scheduler_.freeze_until(host_.now());
    return done.units > 0 ? compute(task, done.nanos) : lose_iteration(thread);
}

std::size_t Threads::name_of(std::size_t op, Count name) const {
    return first_name_[op] + static_cast<std::size_t>(name % most_names);
}

std::size_t Threads::lock_of(std::size_t loader, std::size_t name) const {
    const std::vector<LoaderSpec>& loaders = program_.scenario.loaders;
    return (loaders[loader].parallel_capable ? name * loaders.size() : 0) + loader;
}

bool Threads::acquire(TaskId task, std::size_t loader, std::size_t name) {
    if (locks_.acquire(lock_of(loader, name), task)) return true;
    report_blocked();
    ++waiting_;
    ++waiting_by_loader_[loader];
    thread_of(task).blocked -= scheduler_.now();
    return false;
}

void Threads::release(std::size_t loader, std::size_t name) {
    const std::optional<TaskId> next = locks_.release(lock_of(loader, name));
    if (!next) return;
    report_blocked();
    --waiting_;
    --waiting_by_loader_[loader];
    thread_of(*next).blocked += scheduler_.now();
    scheduler_.sleep_until(*next, scheduler_.now());
}

void Threads::report_blocked() {
    const Span when{std::exchange(waiting_since_, scheduler_.now()), scheduler_.now()};
    if (waiting_ == 0 || when.length() == 0ns) return;
    const auto busiest = std::ranges::max_element(waiting_by_loader_) - waiting_by_loader_.begin();
    host_.blocked(when, waiting_, static_cast<std::size_t>(busiest));
}

}  // namespace jvmsim
