#include "models/workload/leaper.hpp"

#include <bit>
#include <cmath>

namespace jvmsim {
namespace {

/// Rounds a count of threads to 1, 2, 3, 4, 6, 8, 12 and so on, so that few regimes are needed.
int coarse(int threads) {
    const int shift = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(threads))) - 2, 0);
    return (threads + (1 << shift) / 2) >> shift << shift;
}

}  // namespace

std::vector<std::size_t> activities_to_leap(const Application& application) {
    const Program& program = application.program();
    const Scenario& scenario = program.scenario;
    const std::vector<OpCost> costs = application.costs();
    std::vector<std::size_t> leaping;
    std::vector<std::size_t> other_searchers;
    bool a_searcher_leaps = false;
    for (std::size_t index = 0; index < scenario.activities.size() && !scenario.exact; ++index) {
        const Activity& activity = scenario.activities[index];
        const Demand demand = demand_of(program, index, costs);
        // Reflective calls are left out: their first costs are those of making accessors, and do not last.
        double length = 1e-9;
        bool searches = false;
        for (std::size_t op = program.routines[index].begin; op < program.routines[index].end; ++op) {
            const Op& step = program.ops[op];
            const double work = step.kind == Op::Kind::invoke ? 0 : costs[op].nanos * 1e-9;
            length += step.runs * std::max(seconds(step.wait.time), work);
            searches = searches || step.searches();
        }
        const Duration span = std::max(scenario.duration - activity.start, 0ns);
        const double most = activity.rate ? activity.rate->total_by(span) : seconds(span) * activity.threads / length;
        const double iterations = std::min(real(activity.count), most);
        const double lasts = activity.rate ? seconds(std::min(span, activity.rate->time_of(iterations)))
                                           : iterations * demand.service() / activity.threads;
        // A fluid ignores the iterations under way when it ends, and the noise of a Poisson count.
        const double turns = activity.rate ? lasts / length : iterations / activity.threads;
        if (iterations >= (activity.poisson ? 20'000 : 500) && turns >= 200) {
            leaping.push_back(index);
            a_searcher_leaps = a_searcher_leaps || searches;
        } else if (searches && activity.count > 0) {
            other_searchers.push_back(index);
        }
    }
    // Threads meet at a lock only under one driver.
    if (a_searcher_leaps) leaping.insert(leaping.end(), other_searchers.begin(), other_searchers.end());
    return leaping;
}

Leaper::Leaper(Application& application, const std::vector<std::size_t>& activities)
    : application_(application), timeline_(application.jvm().timeline()), behind_(activities.size()) {
    const Program& program = application.program();
    for (const std::size_t activity : activities) flows_.emplace_back(program.scenario, activity, timeline_);
    load_.rates.resize(program.routines.size());
    load_.costs.resize(program.ops.size());
}

void Leaper::look_ahead() {
    limits_.iterations.assign(flows_.size(), real(unlimited));
    limits_.heap_share.assign(flows_.size(), 0);
    limits_.heap_margin = 0;
    limits_.time = never;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
        const std::size_t activity = flows_[flow].activity();
        load_.rates[activity] = flows_[flow].offered(now_);
        behind_[flow] = flows_[flow].behind(now_);
        if (load_.rates[activity] == 0 && !behind_[flow]) continue;
        const Program::Routine& routine = application_.program().routines[activity];
        for (std::size_t op = routine.begin; op < routine.end; ++op) look_ahead(flow, op);
    }
}

void Leaper::look_ahead(std::size_t flow, std::size_t op) {
    const Op& step = application_.program().ops[op];
    if (step.runs <= 0) return;
    const Action::Outlook ahead = application_.action(op).outlook(mean_frames(step, load_.costs));
    // Nearly equal costs share a regime.
    const double share = std::round(ahead.accessor_share * 32) / 32;
    OpCost& cost = load_.costs[op];
    if (share != cost.accessor_share || std::abs(ahead.nanos - cost.nanos) > cost.nanos / 128)
        cost = {ahead.nanos, share};

    double iterations = ahead.runs / step.runs;
    const bool occasional = step.runs < 1 || step.step->chance < 1;
    if (ahead.pauses || (occasional && ahead.heap_share > 1.0 / 16) || ahead.runs < 1) {
        // Too large to average: go up to the iteration in which it runs, and no further.
        const Gate& gate = application_.gates()[op];
        iterations = gate.quiet_passes() / step.passes;
        for (const std::size_t outer : step.enclosing) {
            const double quiet = application_.gates()[outer].quiet_passes() / application_.program().ops[outer].passes;
            iterations = std::max(iterations, quiet);
        }
    } else {
        limits_.heap_share[flow] += step.runs * ahead.heap_share;
        if (occasional)
            limits_.heap_margin += step.step->chance < 1 ? 3 * std::sqrt(ahead.heap_share) : ahead.heap_share;
    }
    limits_.iterations[flow] = std::min(limits_.iterations[flow], iterations);
    limits_.time = std::min(limits_.time, ahead.time);
}

/// Outsiders do not count while there is a CPU for every thread.
int Leaper::crowding(int outsiders) const {
    int threads = outsiders;
    for (const Flow& flow : flows_) threads += application_.program().scenario.activities[flow.activity()].threads;
    return threads <= application_.jvm().vm().cpus ? 0 : coarse(outsiders);
}

Regime& Leaper::regime_for(const Load& load) {
    return regimes_.try_emplace(load, application_.program(), load, application_.jvm().vm().cpus, archive_)
        .first->second;
}

Regime& Leaper::settle(Load& load) {
    const std::vector<double> offered = load.rates;
    for (double& rate : load.rates) rate = rate > 0 ? Load::saturated : rate;
    // Those that keep up while all the others press need no more than their rate, which leaves more for the rest.
    for (bool changed = true; changed;) {
        changed = false;
        Regime& regime = regime_for(load);
        for (std::size_t activity = 0; activity < offered.size(); ++activity) {
            if (load.rates[activity] != offered[activity] && regime.throughput(activity) > offered[activity]) {
                load.rates[activity] = offered[activity];
                changed = true;
            }
        }
    }
    return regime_for(load);
}

const std::vector<Pace>& Leaper::paces_for(const Load& offered, const std::vector<bool>& behind) {
    if (last_paces_ != nullptr && last_paces_->first == offered) {
        if (const auto found = last_paces_->second.find(behind); found != last_paces_->second.end())
            return found->second;
    }
    auto& entry = *paces_.try_emplace(offered).first;
    last_paces_ = &entry;
    std::vector<Pace>& paces = entry.second[behind];
    if (!paces.empty()) return paces;
    Load resting = offered;
    Regime& at_rest = settle(resting);
    Load pressed = offered;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
        if (behind[flow]) pressed.rates[flows_[flow].activity()] = Load::saturated;
    }
    Regime& now = settle(pressed);
    for (const Flow& flow : flows_) {
        const std::size_t activity = flow.activity();
        paces.push_back({&now, &at_rest, now.throughput(activity), pressed.rates[activity] == Load::saturated,
                         resting.rates[activity] <= 0});
    }
    return paces;
}

Duration Leaper::next_threshold() const {
    const std::vector<Pace>& paces = *current_;
    double heap_per_second = 0;
    double in_flight_share = 0;
    Duration one_more = never;
    Duration stop = limits_.time < never ? now_ + limits_.time : never;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
        if (paces[flow].per_second <= 0) continue;
        heap_per_second += paces[flow].per_second * limits_.heap_share[flow];
        // With several flows, each may be about to finish an iteration.
        if (flows_.size() > 1) in_flight_share += limits_.heap_share[flow];
        if (limits_.heap_share[flow] > 0) one_more = std::min(one_more, flows_[flow].time_after(1, now_, paces[flow]));
        const Count together = std::max<Count>(whole(limits_.iterations[flow]), 1);
        if (together < unlimited / 2) stop = std::min(stop, flows_[flow].time_after(together, now_, paces[flow]));
    }
    if (heap_per_second <= 0) return stop;
    const double usable = std::max(1 - limits_.heap_margin, 0.5) - in_flight_share;
    Duration full = now_ + from_seconds(std::max(usable, 0.0) / heap_per_second);
    if (flows_.size() == 1)
        full = flows_[0].time_after(std::min(whole(usable / limits_.heap_share[0]), unlimited / 2), now_, paces[0]);
    return std::min(stop, std::max(full, one_more));
}

Leaper::Plan Leaper::plan(int outsiders) {
    look_ahead();
    load_.outsiders = crowding(outsiders);
    current_ = &paces_for(load_, behind_);
    Duration stop = next_threshold();
    bool running = false;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
        stop = std::min(stop, flows_[flow].next_change(now_, (*current_)[flow]));
        running = running || (*current_)[flow].per_second > 0;
    }
    return {std::min(stop, never), running ? current_->front().now->outsider_speed() : 1};
}

bool Leaper::leap_to(Duration time) {
    const Span stretch{std::exchange(now_, time), time};
    Jvm& jvm = application_.jvm();
    boost::container::small_vector<Count, 8> held_up(flows_.size());
    bool alive = true;
    for (std::size_t index = 0; index < flows_.size() && alive; ++index) {
        Flow& flow = flows_[index];
        const Count iterations = flow.advance(stretch, (*current_)[index]);
        jvm.footprint().note_busy(flow.activity(), flow.most_busy());
        if (iterations == 0) continue;
        const Duration before = timeline_.now();
        timeline_.leap(before == time ? stretch : Span{stretch.from, before});
        const Program::Routine& routine = application_.program().routines[flow.activity()];
        const Application::Passes ran = application_.run(routine.begin, routine.end, iterations, 0);
        const double searching = real(ran.done) * (*current_)[index].now->demand(flow.activity()).searching * 1e9;
        timeline_.emit(stretch, CpuUsed{from_nanos(ran.nanos + searching)});
        // The iteration that stopped the world ends after the pause.
        held_up[index] = timeline_.now() > before && ran.done == iterations ? 1 : 0;
        flow.account(ran.done - held_up[index], stretch, (*current_)[index]);
        if (ran.done == iterations) continue;
        flow.give_back(iterations - ran.done - 1);
        flow.skip(1);
        alive = jvm.memory().failed() && jvm.survive_error();
    }
    timeline_.move_to(timeline_.now());
    absorb_pause(std::ranges::count(held_up, 1) > 0);
    for (std::size_t index = 0; index < flows_.size() && now_ <= timeline_.end(); ++index) {
        flows_[index].account(held_up[index], {now_, now_}, (*current_)[index]);
    }
    return alive;
}

void Leaper::begin_those_under_way() {
    const Program& program = application_.program();
    for (const Flow& flow : flows_) {
        const Program::Routine& routine = program.routines[flow.activity()];
        std::size_t first_wait = routine.begin;
        while (first_wait < routine.end && program.ops[first_wait].kind == Op::Kind::invoke) ++first_wait;
        application_.run(routine.begin, routine.end, flow.under_way(now_), 0, first_wait);
    }
}

void Leaper::absorb_pause(bool own) {
    const Span pause{now_, timeline_.now()};
    if (pause.length() == 0ns || current_ == nullptr) return;
    const std::vector<Pace>& paces = *current_;
    // A sample of a pause starts from a calm queue, so it cannot stand for one that strikes a backlog.
    bool calm = pause.to < timeline_.end();
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
        calm = calm && (paces[flow].overloaded || !flows_[flow].behind(now_));
    }
    const Recovery* const recovery = calm ? paces.front().at_rest->recovery(pause.length(), own) : nullptr;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) flows_[flow].paused(pause, paces[flow], recovery);
    now_ = pause.to;
}

}  // namespace jvmsim
