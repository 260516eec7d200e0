#include "models/workload/keeper.hpp"
#include "models/workload/steps/steps.hpp"

namespace jvmsim {
namespace {

class AllocateAction final : public Action {
public:
    /// `keep` counts in entries of `objects_each`.
    AllocateAction(const Allocate& step, const Site& site, Keep keep, Count objects_each)
        : memory_(site.jvm.memory()),
          objects_(objects_each),
          stride_(stride_of(step, site.op.units, memory_.vm)),
          keeper_(keep),
          keeps_(!keep.nothing()),
          source_(memory_.lifetimes.add_source(stride_, step.pin && site.scenario.pins[*step.pin].soft
                                                            ? Lifetimes::Kind::softly_held
                                                            : Lifetimes::Kind::ordinary)),
          pinned_(step.pin ? &site.jvm.pin(*step.pin, {source_, stride_ * objects_, true}) : nullptr),
          nanos_each_(memory_.vm.costs["allocate_per_object"] + memory_.vm.costs["allocate_per_byte"] * real(stride_)) {
    }

    Done run(Count units, double /*frames*/) override {
        Span when = memory_.vm.timeline.stretch();
        if (units == 0) hold(when);
        Count done = 0;
        while (done < units) {
            const Bytes placed = memory_.allocate_some(source_, (units - done) * stride_);
            if (placed == 0) break;
            const Count objects = placed / stride_;
            const Duration reached = when.from + scaled(when.length(), ratio(objects, units - done));
            done += objects;
            hold({when.from, reached});
            when.from = reached;
        }
        return {done, real(done) * nanos_each_};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        return {.nanos = real(objects_) * nanos_each_,
                .heap_share = heap_share(memory_, real(objects_ * stride_), stride_)};
    }

    [[nodiscard]] Count slice() const override { return whole(slice_nanos / nanos_each_) + 1; }

private:
    /// An object with its share of the array and the entry that hold a pass. Beside a large object those are
    /// nothing, and must not tip it over a region's size.
    static Bytes stride_of(const Allocate& step, Count objects, const Vm& vm) {
        const Bytes size = std::clamp<Bytes>(step.size, 1, step.object_size);
        if ((step.keep.nothing() && !step.pin) || size >= 16 * kib) return size;
        return size + (vm.flags.on("UseCompressedOops") ? 4 : 8) + (40 + objects / 2) / objects;
    }

    void hold(Span when) {
        Lifetimes& lifetimes = memory_.lifetimes;
        const Bytes made = lifetimes.made(source_);
        if (pinned_ != nullptr) return pinned_->add_up_to(made / (stride_ * objects_));
        if (!keeps_) return lifetimes.die(source_, {0, made});
        // A pass that is only partly made displaces nothing yet.
        if (const Count passes = made / (stride_ * objects_); passes > keeper_.held().end || objects_ == 1)
            keeper_.advance(passes, when);
        lifetimes.die(source_, {0, keeper_.held().begin * objects_ * stride_});
    }

    Memory& memory_;
    Count objects_;
    Bytes stride_;
    Keeper keeper_;
    bool keeps_;
    SourceId source_;
    Pinned* pinned_;
    double nanos_each_;
};

/// Lifetimes from a distribution: its objects are dealt to a few lanes, each with one lifetime.
class MixtureAction final : public Action {
public:
    MixtureAction(const Allocate& step, const Site& site) : objects_(real(site.op.units)) {
        for (const auto [share, time] : lifetime_bands(step.keep)) {
            lanes_.push_back({share, {}, AllocateAction(step, site, {unlimited, time}, 1)});
        }
    }

    Done run(Count units, double frames) override {
        Done all;
        Count left = units;
        // The rarest lanes first, so that the commonest takes up the rounding.
        for (Lane& lane : lanes_) {
            lane.owed += lane.share * real(units);
            const Count part = &lane == &lanes_.back() ? left : std::clamp<Count>(whole(lane.owed + 0.5), 0, left);
            lane.owed -= real(part);
            left -= part;
            const Done done = lane.action.run(part, frames);
            all.units += done.units;
            all.nanos += done.nanos;
            if (done.units < part) break;
        }
        return all;
    }

    [[nodiscard]] Outlook outlook(double frames) const override {
        const Outlook one = lanes_.front().action.outlook(frames);
        return {.nanos = one.nanos * objects_, .heap_share = one.heap_share * objects_};
    }

    [[nodiscard]] Count slice() const override { return lanes_.front().action.slice(); }

private:
    struct Lane {
        double share;
        double owed;
        AllocateAction action;
    };

    double objects_;
    std::deque<Lane> lanes_;
};

}  // namespace

std::unique_ptr<Action> action_for(const Allocate& step, const Site& site) {
    if (step.keep.distribution != Keep::Distribution::constant && !step.pin)
        return std::make_unique<MixtureAction>(step, site);
    return std::make_unique<AllocateAction>(step, site, step.keep, site.op.units);
}

}  // namespace jvmsim
