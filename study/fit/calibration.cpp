#include "study/fit/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace jvmsim::fit {
namespace {

constexpr double most_collections = 5000;
/// The searches stop after so many runs, or so many simulated collections in all.
constexpr int most_runs = 250;
constexpr double budget = 150'000;

double squared(double value) { return value * value; }
double per(double sum, double count) { return count > 0 ? sum / count : 0; }

/// How far off a figure is, in units of what is close enough.
double error(double run, double log, double share, double slack) {
    return squared((run - log) / (log * share + slack));
}

/// A knob, with how far its first estimate is likely to be off, as the logarithm of a factor.
struct Freedom {
    double Knobs::* knob;
    double doubt;
};

class Calibrator {
public:
    explicit Calibrator(const Workload& workload)
        : workload_(workload),
          history_(workload.history()),
          log_(first_part(history_, most_collections)),

          best_(run({.own_loaders = workload.class_fits().front().own_loaders})) {}

    Calibration calibrate() {
        make_room_for_storm();
        choose_classes();
        choose_class_size();
        split_young_cost();
        match_sizes();
        estimates_ = best_.knobs;
        for (int round = 0; round < 3; ++round) {
            match_counts();
            match_pauses();
        }
        return {best_.knobs, best_.knobs.allocation / estimates_.allocation, runs_};
    }

private:
    struct Candidate {
        Knobs knobs;
        Totals totals;
        bool completed;
        double metaspace_peak;
        double metaspace_committed;
    };

    Candidate run(const Knobs& knobs) {
        ++runs_;
        const Trial trial = try_out(workload_.draft(knobs), log_.time, history_.shows_survivors);
        spent_ += trial.totals.collections();
        return {knobs, trial.totals, trial.metrics.outcome == Outcome::completed,
                trial.metrics["metaspace_peak_used"].value_or(0),
                trial.metrics["metaspace_peak_committed"].value_or(0)};
    }

    [[nodiscard]] const ClassFit& classes() const { return workload_.class_fits()[best_.knobs.class_fit]; }
    void choose_classes();
    void make_room_for_storm();
    void choose_class_size();
    void split_young_cost();
    [[nodiscard]] Knobs with_pause_costs(const Candidate& candidate) const;
    void match_sizes();
    void match_counts();
    void match_pauses();
    [[nodiscard]] std::vector<Freedom> freedoms() const;
    [[nodiscard]] double size_error(const Candidate& candidate) const;
    [[nodiscard]] double count_error(const Candidate& candidate) const;
    /// The count error, and the price of leaving the estimates.
    [[nodiscard]] double loss(const Candidate& candidate) const;
    bool improves(const Knobs& knobs);

    const Workload& workload_;
    const History& history_;
    Totals log_;
    double spent_ = 0;
    int runs_ = 0;
    Candidate best_;
    Knobs estimates_;
};

/// The log's allocation includes the garbage of logged exceptions, which cannot be more than most of it.
void Calibrator::make_room_for_storm() {
    constexpr double most = 0.8;
    const double share = per(best_.totals.allocated, log_.allocated) - 1;
    if (!workload_.has_storm() || share <= 0) return;
    Knobs knobs = best_.knobs;
    knobs.allocation = 1 - std::min(share, most);
    knobs.logging_garbage = std::min(most / share, 1.0);
    best_ = run(knobs);
}

/// If dead loaders that wait for a cycle are enough to fill Metaspace as the log shows, none has to stay.
void Calibrator::choose_classes() {
    if (workload_.class_fits().size() < 2) return;
    Knobs knobs = best_.knobs;
    knobs.class_fit = 1;
    knobs.own_loaders = false;
    const Candidate other = run(knobs);
    if (other.metaspace_peak > 0.7 * classes().peak) best_ = other;
}

/// The high-water mark follows committed bytes. What a loader commits jumps with each further chunk that its class
/// needs, so sizes are tried one by one.
void Calibrator::choose_class_size() {
    if (classes().committed_per_used == 0 || (classes().passing.total() == 0 && !best_.knobs.own_loaders)) return;
    const auto misfit = [&](const Candidate& each) {
        return error(per(each.metaspace_committed, each.metaspace_peak), classes().committed_per_used, 0.03, 0) +
               squared(std::log(each.knobs.class_size) / 0.5);
    };
    for (int step = -5; step <= 9 && misfit(best_) > 1 && spent_ < budget / 4; ++step) {
        Knobs knobs = best_.knobs;
        knobs.class_size = std::exp(step / 8.0);
        if (const Candidate other = run(knobs); misfit(other) < misfit(best_)) best_ = other;
    }
}

/// Pauses that copy different amounts show how much of a pause is copying. Without such, the default ratio holds.
void Calibrator::split_young_cost() {
    if (!history_.shows_survivors || best_.totals.measured == 0) return;
    Knobs no_copying = best_.knobs;
    no_copying.young_copy_cost = 0;
    const Totals idle = run(no_copying).totals;
    const double fixed = per(idle.measured_time, idle.measured);
    const Totals& usual = best_.totals;
    const double per_byte = per(usual.measured_time - fixed * usual.measured, usual.survivors + usual.promoted);
    if (per_byte <= 0 || fixed <= 0) return;
    const std::vector<Totals> all = history_.all_totals();
    const Totals& sum = history_.totals;
    double least = std::numeric_limits<double>::max();
    for (int step = -12; step <= 12; ++step) {
        const double ratio = std::exp(step / 4.0);
        const auto expected = [&](const Totals& to, const Totals& from) {
            return ratio * fixed * (to.measured - from.measured) +
                   per_byte * std::max(to.survivors - from.survivors + to.promoted - from.promoted, 0.0);
        };
        const double scale = sum.measured_time / expected(sum, {});
        double scatter = 0;
        double periods = 0;
        for (std::size_t at = 1; at < all.size(); ++at) {
            const double time = all[at].measured_time - all[at - 1].measured_time;
            if (time <= 0) continue;
            scatter += squared(std::log(time / scale / expected(all[at], all[at - 1])));
            ++periods;
        }
        // Neighbouring pauses err alike, so many periods are worth no more than a few.
        const double surprise =
            std::min(periods, 20.0) * std::log(scatter + 0.01 * periods) + squared(std::log(ratio) / 0.7);
        if (surprise >= least) continue;
        least = surprise;
        best_.knobs.young_copy_cost = scale;
        best_.knobs.young_fixed_cost = scale * ratio;
    }
    best_ = run(best_.knobs);
}

/// A kind of pause that the log lacks is taken to differ from the default half as much as copying does.
Knobs Calibrator::with_pause_costs(const Candidate& candidate) const {
    const auto factor = [&](double Totals::* time, double Totals::* count) {
        const double in_run = per(candidate.totals.*time, candidate.totals.*count);
        return in_run > 0 && log_.*time > 0 ? std::clamp(per(log_.*time, log_.*count) / in_run, 0.02, 50.0) : 1;
    };
    Knobs knobs = candidate.knobs;
    knobs.young_fixed_cost *= factor(&Totals::scavenge_time, &Totals::scavenges);
    knobs.young_copy_cost *= factor(&Totals::scavenge_time, &Totals::scavenges);
    const double otherwise = history_.shows_survivors ? std::sqrt(knobs.young_copy_cost) : 1;
    knobs.full_cost = log_.fulls > 0 ? knobs.full_cost * factor(&Totals::full_time, &Totals::fulls) : otherwise;
    knobs.marking_cost =
        log_.phases > 0 ? knobs.marking_cost * factor(&Totals::phase_time, &Totals::phases) : otherwise;
    return knobs;
}

double Calibrator::size_error(const Candidate& candidate) const {
    const Totals& run = candidate.totals;
    const double eden = per(log_.eden, log_.measured);
    double sum = error(run.allocated, log_.allocated, 0.03, 1);
    if (log_.measured > 0) {
        sum += error(per(run.survivors, run.measured), per(log_.survivors, log_.measured), 0.15, eden / 500) +
               error(per(run.promoted, run.eden), std::max(log_.promoted, 0.0) / log_.eden, 0.08, 0.001);
    }
    if (log_.floors > 0 && run.floors > 0)
        sum += error(run.floor_sum / run.floors, log_.floor_sum / log_.floors, 0.08, 1e6);
    return sum;
}

void Calibrator::match_sizes() {
    Candidate last = best_;
    for (int round = 0; round < 6; ++round) {
        const Totals& run = last.totals;
        Knobs knobs = with_pause_costs(last);
        const auto correct = [](double& knob, double log, double in_run, double least, double most) {
            if (log > 0 && in_run > 0) knob = std::clamp(knob * std::clamp(log / in_run, 0.4, 1.6), least, most);
        };
        if (last.completed) correct(knobs.allocation, log_.allocated, run.allocated, 0.01, 1.05);
        correct(knobs.survivors, per(log_.survivors, log_.measured), per(run.survivors, run.measured), 0.01, 2);
        correct(knobs.promoted, per(log_.promoted, log_.eden), per(run.promoted, run.eden), 0.01, 1.5);
        correct(knobs.live, per(log_.floor_sum, log_.floors), per(run.floor_sum, run.floors), 0.4, 1.1);
        if (!last.completed) knobs.live = last.knobs.live * 0.96;
        last = this->run(knobs);
        const auto both = [&](const Candidate& each) { return size_error(each) + std::log1p(count_error(each)); };
        if (round == 0 || both(last) < both(best_)) best_ = last;
    }
}

double Calibrator::count_error(const Candidate& candidate) const {
    const Totals& run = candidate.totals;
    // A log that ends in a full heap may be that of a JVM that died.
    const double died = candidate.completed ? 0 : 3 + 100 * (1 - run.time / log_.time);
    // These weigh less than the young and full collections, and cannot outweigh them.
    const double lesser = error(run.cycles, log_.cycles, 0.15, 1.5) + error(run.for_code, log_.for_code, 0.1, 1.5) +
                          error(run.for_humongous, log_.for_humongous, 0.3, 3);
    const bool names_causes = log_.for_metadata > 0 || history_.jvm.unified;
    return error(run.scavenges, log_.scavenges, 0.035, 1) + error(run.fulls, log_.fulls, 0.07, 1) +
           (names_causes ? std::log1p(error(run.for_metadata, log_.for_metadata, 0.07, 1.5)) : 0) + std::log1p(lesser) +
           died;
}

std::vector<Freedom> Calibrator::freedoms() const {
    const ClassFit& classes = this->classes();
    std::vector<Freedom> all;
    const auto allow = [&](bool relevant, double Knobs::* knob, double doubt) {
        if (relevant) all.push_back({knob, doubt});
    };
    const bool churns = classes.passing.total() > 0;
    allow(best_.knobs.young_size > 0, &Knobs::young_size, 0.4);
    allow(churns || best_.knobs.own_loaders, &Knobs::class_size, classes.committed_per_used > 0 ? 0.05 : 0.3);
    allow(churns, &Knobs::passing_classes, classes.guesses_passing ? 1 : 0.08);
    allow(!churns && classes.lasting.total() > 0, &Knobs::lasting_classes, 0.05);
    allow(log_.for_code > 0, &Knobs::compiled_code, 0.6);
    allow(log_.for_humongous > 1, &Knobs::humongous, 1);
    allow(true, &Knobs::live, 0.1);
    allow(log_.measured > 0, &Knobs::promoted, 0.2);
    allow(history_.shows_survivors, &Knobs::survivors, 0.3);
    allow(log_.cycles > 0, &Knobs::concurrent_cost, 0.8);
    allow(true, &Knobs::allocation, 0.07);
    return all;
}

double Calibrator::loss(const Candidate& candidate) const {
    double sum =
        count_error(candidate) + (candidate.knobs.young_size > 0 ? 1 : 0) + (candidate.knobs.own_loaders ? 0.3 : 0);
    for (const auto& [knob, doubt] : freedoms()) {
        // Large steps are not much less likely than middling ones: the model may lack a rule.
        if (candidate.knobs.*knob > 0 && estimates_.*knob > 0)
            sum += std::log1p(squared(std::log(candidate.knobs.*knob / estimates_.*knob) / doubt));
    }
    return sum;
}

bool Calibrator::improves(const Knobs& knobs) {
    if (runs_ >= most_runs || spent_ > budget) return false;
    const Candidate candidate = run(knobs);
    if (loss(candidate) >= loss(best_)) return false;
    best_ = candidate;
    return true;
}

/// A pattern search: one knob at a time, in steps that shrink.
void Calibrator::match_counts() {
    const auto close_enough = [&] { return count_error(best_) < 1.5; };
    if (close_enough()) return;
    Knobs other = best_.knobs;
    other.own_loaders = true;
    const bool only_loads = classes().passing.total() == 0;
    if (only_loads && best_.totals.for_metadata < log_.for_metadata && !best_.knobs.own_loaders) improves(other);
    const bool young_is_off = error(best_.totals.scavenges, log_.scavenges, 0.05, 1.5) > 1;
    if (young_is_off && workload_.may_size_young() && best_.knobs.young_size == 0) {
        other = best_.knobs;
        other.young_size = 1;
        const Candidate sized = run(other);
        if (sized.completed) other.young_size = std::clamp(sized.totals.scavenges / log_.scavenges, 0.5, 2.0);
        improves(other);
    }
    for (const double step : {1.0, 2.5, 0.5, 1.0, 0.25}) {
        for (const auto& [knob, doubt] : freedoms()) {
            for (const double direction : {1, -1}) {
                int moves = 0;
                for (bool better = true; better && moves < 6 && !close_enough(); moves += better ? 1 : 0) {
                    other = best_.knobs;
                    other.*knob *= std::exp(direction * step * doubt);
                    better = improves(other);
                }
                if (moves > 0) break;
            }
        }
    }
}

/// Each kind of pause gets the log's mean. If the counts still leave the total off, all are scaled alike.
void Calibrator::match_pauses() {
    const auto with_pauses = [&](const Candidate& each) {
        return loss(each) + error(each.totals.pause_time(), log_.pause_time(), 0.05, 1e-4);
    };
    const auto factor = [&] { return per(log_.pause_time(), best_.totals.pause_time()); };
    const auto try_costs = [&](const Knobs& knobs) {
        if (std::abs(factor() - 1) < 0.04 || factor() == 0 || spent_ > 1.5 * budget) return;
        const Candidate candidate = run(knobs);
        if (with_pauses(candidate) < with_pauses(best_)) best_ = candidate;
    };
    for (int round = 0; round < 2; ++round) try_costs(with_pause_costs(best_));
    // Pauses feed back into the collector's choices, so a step may miss where a slightly different one does not.
    for (const double power : {1.0, 0.7, 1.3, 0.5, 0.85}) {
        Knobs knobs = best_.knobs;
        for (double* cost : {&knobs.young_fixed_cost, &knobs.young_copy_cost, &knobs.full_cost, &knobs.marking_cost})
            *cost *= std::pow(factor(), power);
        try_costs(knobs);
        if (best_.totals.full_time < best_.totals.pause_time() / 3) continue;
        knobs = best_.knobs;
        knobs.full_cost *=
            std::max(1 + power * (log_.pause_time() - best_.totals.pause_time()) / best_.totals.full_time, 0.3);
        try_costs(knobs);
    }
}

}  // namespace

Totals first_part(const History& history, double collections) {
    const std::vector<Totals> all = history.all_totals();
    const auto beyond = std::ranges::upper_bound(all, collections, {}, &Totals::collections);
    // The first sample is of the first collection alone.
    return beyond - all.begin() < 3 && all.size() > 2 ? all[2] : beyond[-1];
}

Calibration calibrate(const Workload& workload) { return Calibrator(workload).calibrate(); }

}  // namespace jvmsim::fit
