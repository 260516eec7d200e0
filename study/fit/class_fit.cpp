#include "study/fit/class_fit.hpp"

#include <algorithm>
#include <cmath>

namespace jvmsim::fit {
namespace {

/// After a collection that frees nothing, the high-water mark leaves 40% free.
constexpr double mark_growth = 5.0 / 3;
constexpr double used_per_committed = 0.96;
constexpr double usual_generated_class = 3000;
/// Of an ordinary class's metadata.
constexpr double usual_class_space_share = 0.11;

std::vector<ClassSample> samples_of(const History& history) {
    std::vector<ClassSample> samples = history.classes.samples();
    if (!samples.empty()) samples.push_back(history.last_classes);
    const std::optional<gclog::Picture>& last = history.jvm.at_exit;
    if (last && last->metaspace > 0) {
        const double used = real(last->metaspace);
        samples.push_back({history.totals.time, used,
                           history.last_classes.freed + std::max(history.last_classes.used - used, 0.0),
                           real(std::max<Bytes>(last->class_space, 0))});
    }
    return samples;
}

/// A log without sizes still shows when start-up passes each step of the high-water mark.
void add_marks_passed(const History& history, double mark, std::vector<ClassSample>& samples) {
    if (samples.empty() && history.thresholds.count > 7) return;
    const double most = samples.empty() ? real(unlimited) : samples.back().used;
    std::vector<ClassSample> passed;
    for (const double time : history.first_thresholds) {
        if (mark * used_per_committed > most) break;
        passed.push_back({.time = time, .used = mark});
        mark *= mark_growth;
    }
    // Otherwise what is there at exit is taken to be loaded early.
    if (passed.empty() && !samples.empty()) {
        const std::vector<Totals>& earlier = history.earlier.samples();
        passed.push_back({.time = earlier.empty() ? history.totals.time / 2 : earlier.front().time,
                          .used = std::min(most, mark * 0.8)});
    }
    samples.insert(samples.begin(), passed.begin(), passed.end());
}

/// Class space's share of what is loaded between two samples, or 0 if that cannot be told.
double class_space_share(const ClassSample& from, const ClassSample& to) {
    if (to.class_space <= 0 || to.used < from.used * 1.1) return 0;
    const double before = from.class_space > 0 ? from.class_space : from.used * usual_class_space_share;
    return std::max(to.class_space - before, 0.0) / (to.used - from.used);
}

/// Each class has a structure of much the same size in class space. Only its table of methods grows with the class.
double class_size_for(double share) {
    constexpr double structure = 520;
    constexpr double table_share = 1.0 / 32;
    return share > 0 ? std::max(structure / std::max(share - table_share, 0.02), 1000.0) : usual_generated_class;
}

/// A loader's first chunks take 6 KB, however little its class needs. So what is committed for each byte used tells the
/// size of a small class best.
double class_size_for(const ClassSample& peak, double lasting, double class_space_share) {
    constexpr double first_chunks = 6144;
    const double size = class_size_for(class_space_share);
    if (peak.committed <= 0 || peak.used < 1.2 * lasting) return size;
    const double overhead = (peak.committed - lasting / used_per_committed) / (peak.used - lasting);
    return overhead > 1.08 ? std::max(first_chunks / overhead, 600.0) : std::max(size, first_chunks * 0.95);
}

/// Divides what is loaded between the classes that stay and those that go.
class Divider {
public:
    Divider(const History& history, std::vector<ClassSample> samples, double baseline)
        : history_(history),
          samples_(std::move(samples)),
          floors_(history.class_floors.samples()),
          peak_(std::ranges::max(
              samples_, {},
              [](const auto& each) { return std::tuple(each.committed > 0, each.class_space > 0, each.used); })),
          baseline_(baseline) {
        for (const ClassSample& sample : samples_) loaded_.add(sample.time, sample.used + sample.freed - baseline);
        // What stays is no more than any later collection leaves.
        for (std::size_t at = floors_.size(); at-- > 1;) {
            if (floors_[at].used < floors_[at - 1].used)
                floors_[at - 1] = {floors_[at - 1].time, floors_[at].used, floors_[at - 1].freed,
                                   floors_[at].class_space};
        }
    }

    [[nodiscard]] bool frees() const {
        return !floors_.empty() && samples_.back().freed > std::max(peak_.used / 10, real(mib));
    }

    /// Small rises are loaders that one cycle missed.
    [[nodiscard]] bool leaks() const {
        if (floors_.size() < 3) return false;
        const double rise = floors_.back().used - middle().used;
        return rise > (floors_.back().freed - middle().freed) / 8 && rise > middle().used / 10 &&
               floors_.back().time > history_.totals.time / 3;
    }

    [[nodiscard]] bool floors_hold_generated() const {
        return middle().class_space > 1.4 * usual_class_space_share * middle().used;
    }

    void by_floors(ClassFit& fit) const {
        fit.leaks = leaks();
        fit.committed_per_used = peak_.committed / std::max(peak_.used, 1.0);
        if (!frees()) {
            fit.lasting = loaded_;
            fit.own_loaders = fit.committed_per_used > 1.3 && peak_.committed > peak_.used + real(4 * mib);
            if (fit.own_loaders) fit.class_size = class_size_for(peak_, baseline_, 0);
            return;
        }
        // A few more classes after start-up would be loaded into a Metaspace that the churn has fragmented.
        const double level = middle().used < floors_.front().used * 1.05 ? floors_.front().used : middle().used;
        Curve lasting = start_up(floors_.front().used);
        for (const ClassSample& floor : floors_)
            lasting.add(floor.time, (fit.leaks ? floor.used : std::min(floor.used, level)) - baseline_);
        if (fit.leaks && floors_.back().time > middle().time) {
            const double rate = (floors_.back().used - middle().used) / (floors_.back().time - middle().time);
            lasting.add(history_.totals.time, lasting.total() + rate * (history_.totals.time - floors_.back().time));
        }
        fit.class_size = class_size_for(peak_, floors_.back().used, class_space_share(floors_.back(), peak_));
        take_rest(std::move(lasting), fit);
    }

    /// Classes that are generated have a larger share in class space than those of start-up, so the shares tell how
    /// much there is of each. Returns false if no such classes show, or if collections have shown that they stay.
    bool by_shares(ClassFit& fit) const {
        if (history_.totals.fulls > 0 || (leaks() && floors_.size() > 7)) return false;
        const ClassSample& first = samples_.front();
        const auto late =
            std::ranges::find_if(samples_, [&](const auto& each) { return each.used > (first.used + peak_.used) / 2; });
        const double share = late == samples_.end() ? 0 : class_space_share(late[-1], peak_);
        const double early_share = std::min(first.class_space / std::max(first.used, 1.0), usual_class_space_share);
        const bool differ = early_share > 0 && share > 1.4 * early_share;
        if (peak_.used < 1.5 * first.used || (!differ && !frees())) return false;
        const double generated =
            differ ? (peak_.class_space - early_share * peak_.used) / (share - early_share) : peak_.used;
        const double most = frees() ? floors_.front().used : peak_.used;
        const double lasting = std::min(std::max(peak_.used - generated, first.used), most);
        fit.class_size = class_size_for(peak_, lasting, share);
        fit.leaks = fit.own_loaders = false;
        fit.guesses_unloading = true;
        take_rest(start_up(lasting), fit);
        return true;
    }

private:
    [[nodiscard]] const ClassSample& middle() const { return floors_[(floors_.size() - 1) / 2]; }

    /// An application loads its own classes first, until so much is used.
    [[nodiscard]] Curve start_up(double used) const {
        Curve curve;
        for (const Point& point : loaded_.points()) {
            if (point.y < used - baseline_) curve.add(point.x, point.y);
        }
        curve.add(loaded_.time_of(used - baseline_), used - baseline_);
        return curve;
    }

    void take_rest(Curve lasting, ClassFit& fit) const {
        std::vector<Point> points = loaded_.points();
        points.insert(points.end(), lasting.points().begin(), lasting.points().end());
        std::ranges::sort(points, {}, &Point::x);
        const double seen_until = samples_.back().time;
        fit.passing = {};
        for (const Point& point : points) {
            const double rest = loaded_.at(point.x) - lasting.at(point.x);
            if (point.x <= seen_until) fit.passing.add(point.x, rest < 1 ? 0 : rest);
        }
        if (seen_until > 0)
            fit.passing.add(history_.totals.time, fit.passing.total() * history_.totals.time / seen_until);
        fit.lasting = std::move(lasting);
    }

    const History& history_;
    std::vector<ClassSample> samples_;
    std::vector<ClassSample> floors_;
    /// Of the samples that tell the most.
    ClassSample peak_;
    double baseline_;
    Curve loaded_;
};

}  // namespace

std::vector<ClassFit> fit_classes(const History& history, const Launch& jvm) {
    const bool permgen = jvm.jdk->metadata == JdkProfile::Metadata::permgen;
    const double mark = jvm.flags[permgen ? Flag("PermSize") : Flag("MetaspaceSize")];
    const double bare = real(jvm.jdk->bare.metaspace_used);
    const std::vector<ClassSample>& floors = history.class_floors.samples();
    std::vector<ClassSample> samples = samples_of(history);
    std::vector<ClassFit> fits(1);
    ClassFit& fit = fits.front();
    fit.class_size = usual_generated_class;
    fit.guesses_size = samples.empty();
    fit.guesses_unloading = floors.empty() && !fit.guesses_size;
    if (history.classes.seen() == 0 && history.jvm.from_start) add_marks_passed(history, mark, samples);
    fit.peak = samples.empty() ? bare : std::ranges::max(samples, {}, &ClassSample::used).used;

    const double by_growth =
        history.jvm.from_start ? std::log(std::max(2 * fit.peak / mark, 1.0)) / std::log(mark_growth) : 0;
    if (history.thresholds.count > std::ceil(by_growth) + 1 && history.metaspace_limit == 0 && floors.empty()) {
        fit.guesses_passing = fit.guesses_unloading = true;
        // What is there at exit is then partly garbage.
        if (history.jvm.from_start) fit.lasting.add(history.thresholds.first / 2, fit.peak / 2 - bare);
        if (!history.jvm.from_start && !samples.empty()) fit.baseline = fit.peak / 2;
        fit.passing.add(history.jvm.from_start ? history.thresholds.first / 2 : 0, 0);
        fit.passing.add(history.totals.time, history.thresholds.count * std::max(mark, fit.peak) / 3);
    } else if (!samples.empty()) {
        double least = std::ranges::min(samples, {}, &ClassSample::used).used;
        if (!floors.empty()) least = std::min(least, std::ranges::min(floors, {}, &ClassSample::used).used);
        if (!history.jvm.from_start || least < bare) fit.baseline = least;
        const Divider divider(history, std::move(samples), fit.baseline.value_or(bare));
        divider.by_floors(fit);
        if (ClassFit other = fit; divider.by_shares(other)) {
            // With no sign of a leak, and generated classes in what cycles leave, there is nothing to choose.
            if (divider.frees() && !fit.leaks && divider.floors_hold_generated()) fits.clear();
            fits.push_back(std::move(other));
        }
    }
    return fits;
}

}  // namespace jvmsim::fit
