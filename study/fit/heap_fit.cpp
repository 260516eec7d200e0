#include "study/fit/heap_fit.hpp"

#include <algorithm>
#include <cmath>

#include "study/fit/least_squares.hpp"

namespace jvmsim::fit {
namespace {

/// The unknowns are the pools' sizes, then the growth in each period, then the baseline.
class Equations {
public:
    Equations(const History& history, const Curve& allocation, const HeapCorrections& corrections)
        : history_(history),
          allocation_(allocation),
          corrections_(corrections),
          eden_(history.totals.measured > 0 ? mean(&Totals::eden)
                                            : allocation.total() / (history.totals.collections() + 1)),
          copied_(std::max(mean(&Totals::survivors) + std::max(mean(&Totals::promoted), 0.0), eden_ / 2000)),
          lifetimes_(choose_lifetimes()),
          knots_(choose_knots()),
          system_(size()) {}

    void add_scavenges();
    void add_ages();
    /// Returns whether they show how long promoted objects live.
    bool add_floors();
    void guess_live_set();
    void add_preferences();
    [[nodiscard]] HeapFit solve() const;

private:
    [[nodiscard]] double mean(double Totals::* sum) const {
        return history_.totals.*sum / std::max(history_.totals.measured, 1.0);
    }
    [[nodiscard]] std::size_t size() const { return lifetimes_.size() + knots_.size(); }
    [[nodiscard]] std::vector<double> choose_lifetimes() const;
    [[nodiscard]] std::vector<double> choose_knots() const;
    /// What each unknown adds to the live bytes aged `from` to `to`, when `now` have been allocated.
    [[nodiscard]] std::vector<double> live(double now, double from, double to) const;
    void add_floor(double now, double used, double weight);

    const History& history_;
    const Curve& allocation_;
    HeapCorrections corrections_;
    /// At a mean young pause.
    double eden_;
    double copied_;
    std::vector<double> lifetimes_;
    /// The times between which growth is steady.
    std::vector<double> knots_;
    NonNegativeLeastSquares system_;
};

/// A pool that fills later than half way through the log cannot be told from growth.
std::vector<double> Equations::choose_lifetimes() const {
    const double shortest = std::max({eden_ / 16, std::min(copied_, eden_ / 2), 1.0});
    std::vector<double> lifetimes{shortest};
    while (lifetimes.back() * 4 <= allocation_.total()) lifetimes.push_back(lifetimes.back() * 2);
    return lifetimes;
}

std::vector<double> Equations::choose_knots() const {
    std::vector<double> knots{0};
    const std::vector<Totals>& earlier = history_.earlier.samples();
    if (history_.jvm.from_start && !earlier.empty() && earlier.front().time > 0) knots.push_back(earlier.front().time);
    for (const double part : {1, 4, 8, 16, 24, 32, 40, 48, 56}) {
        const double allocated = allocation_.total() * part / 64;
        if (allocated > allocation_.at(knots.back()) + eden_ / 2 && allocated < allocation_.total() - eden_)
            knots.push_back(allocation_.time_of(allocated));
    }
    if (knots.back() < history_.totals.time) knots.push_back(history_.totals.time);
    return knots;
}

std::vector<double> Equations::live(double now, double from, double to) const {
    std::vector<double> factors;
    factors.reserve(lifetimes_.size());
    to = std::min(to, now);
    for (const double lifetime : lifetimes_) factors.push_back(std::max(std::min(to, lifetime) - from, 0.0) / lifetime);
    const double born_from = allocation_.time_of(now - to);
    const double born_until = allocation_.time_of(now - from);
    for (std::size_t at = 1; at < knots_.size(); ++at) {
        const double overlap = std::min(born_until, knots_[at]) - std::max(born_from, knots_[at - 1]);
        factors.push_back(std::max(overlap, 0.0) / (knots_[at] - knots_[at - 1]));
    }
    factors.push_back(0);
    return factors;
}

void Equations::add_scavenges() {
    const std::vector<Totals> all = history_.all_totals();
    for (std::size_t at = 1; at < all.size(); ++at) {
        const double count = all[at].measured - all[at - 1].measured;
        if (count == 0) continue;
        const auto each = [&](double Totals::* sum) { return (all[at].*sum - all[at - 1].*sum) / count; };
        const double now = each(&Totals::measured_at);
        const double weight = std::sqrt(count / history_.totals.measured) / copied_;
        if (history_.shows_survivors) {
            system_.add(live(now, 0, each(&Totals::age_after)), each(&Totals::survivors) * corrections_.survivors,
                        weight);
        }
        // Promotion adds up from pause to pause, so an error in it matters more.
        system_.add(live(now, each(&Totals::age_after), each(&Totals::age_before)),
                    each(&Totals::promoted) * corrections_.promoted, 2 * weight);
    }
}

void Equations::add_ages() {
    for (std::size_t age = 1; age < history_.age_tables.size(); ++age) {
        const double tables = history_.age_tables[age];
        if (tables < history_.totals.measured / 2 || tables == 0) continue;
        const double oldest = static_cast<double>(age) * eden_;
        std::vector<double> factors = live(allocation_.total(), oldest - eden_, oldest);
        std::fill(factors.begin() + std::ssize(lifetimes_), factors.end() - 1, eden_ / allocation_.total());
        system_.add(factors, history_.age_bytes[age] / tables * corrections_.survivors, 1 / copied_);
    }
}

void Equations::add_floor(double now, double used, double weight) {
    std::vector<double> factors = live(now, 0, now);
    if (!history_.jvm.from_start) factors.back() = 1;
    system_.add(factors, used * corrections_.live, weight / std::max(used, real(mib)));
}

bool Equations::add_floors() {
    const std::vector<Floor>& floors = history_.floors.samples();
    const double share = 1 / std::sqrt(real(std::ssize(floors)));
    for (const Floor& floor : floors) add_floor(floor.allocated, floor.used, (floor.exact ? 8 : 3) * share);
    if (floors.empty()) return false;
    const std::vector<Totals> all = history_.all_totals();
    const auto then = std::ranges::lower_bound(all, floors.back().time, {}, &Totals::time);
    return then == all.end() || then->promoted >= history_.totals.promoted / 4;
}

/// The live set is no less than what a young pause copies, and no more than what it leaves. Services level off more
/// often than they leak, so the guess is a third of the way up, on a scale of ratios.
void Equations::guess_live_set() {
    const double most = real(history_.last_used);
    const double known = !history_.floors.samples().empty() ? history_.floors.samples().back().used
                         : history_.jvm.from_start          ? 0
                                                            : real(history_.first_old) / 2;
    const double least = std::min(known + copied_, most);
    add_floor(allocation_.total(), std::cbrt(least * least * most), 1.5);
    if (!history_.jvm.from_start) add_floor(0, known, 1);
}

/// Where the log cannot choose, it spreads the bytes over the lifetimes that fit, and sees no leak.
void Equations::add_preferences() {
    const double promoted_share = std::max(mean(&Totals::promoted), 0.0) / eden_;
    const double live = std::max(history_.totals.floor_sum / std::max(history_.totals.floors, 1.0), copied_);
    const double unseen = history_.totals.measured > 0 ? 0 : live;
    for (std::size_t at = 0; at < size(); ++at) {
        std::vector<double> factors(size());
        factors[at] = 1;
        if (at < lifetimes_.size()) {
            system_.add(factors, 0, 0.08 / (copied_ + promoted_share * lifetimes_[at] + unseen / 8));
        } else if (const std::size_t period = at - lifetimes_.size(); period + 1 < knots_.size()) {
            const double from = allocation_.at(knots_[period]);
            const double length = allocation_.at(knots_[period + 1]) - from;
            const bool starting = history_.jvm.from_start && from < allocation_.total() / 10;
            system_.add(factors, 0, (starting ? 0.01 : 0.12) / (copied_ + promoted_share * length + unseen));
        } else {
            system_.add(factors, 0, 0.001 / live);
        }
    }
}

HeapFit Equations::solve() const {
    const std::vector<double> sizes = system_.solve();
    HeapFit fit{.pools = {}, .growth = {}, .baseline = sizes.back()};
    for (std::size_t at = 1; at < knots_.size(); ++at)
        fit.growth.add(knots_[at], fit.growth.total() + sizes[lifetimes_.size() + at - 1]);
    // Neighbours are joined, with their rate and their size kept.
    for (std::size_t at = 0; at < lifetimes_.size(); at += 2) {
        const double next = at + 1 < lifetimes_.size() ? sizes[at + 1] : 0;
        const double share = (sizes[at] + next / 2) / lifetimes_[at];
        if (sizes[at] + next > copied_ / 50) fit.pools.push_back({share, (sizes[at] + next) / share});
    }
    return fit;
}

/// What old collections leave rises over the later part of the log.
bool shows_leak(const History& history) {
    std::vector<Point> later;
    for (const Floor& floor : history.floors.samples()) {
        if (floor.allocated > history.totals.allocated / 3) later.push_back({floor.allocated, floor.used});
    }
    if (later.size() < 2) return false;
    const Trend trend(later);
    return trend.explained > 0.5 && trend.slope * (later.back().x - later.front().x) > trend.mean.y / 20;
}

}  // namespace

HeapFit fit_heap(const History& history, const Curve& allocation, const HeapCorrections& corrections) {
    if (allocation.total() <= 0) return {};
    Equations equations(history, allocation, corrections);
    equations.add_scavenges();
    equations.add_ages();
    const bool guesses = !equations.add_floors() && history.last_used > 0;
    if (guesses) equations.guess_live_set();
    equations.add_preferences();
    HeapFit fit = equations.solve();
    fit.leaks = shows_leak(history);
    fit.guesses_old_lifetimes =
        guesses || (!fit.leaks && fit.growth.total() > 1.2 * fit.growth.at(history.totals.time / 2));
    return fit;
}

}  // namespace jvmsim::fit
