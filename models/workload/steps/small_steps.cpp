#include "models/workload/keeper.hpp"
#include "models/workload/steps/steps.hpp"

namespace jvmsim {
namespace {

class WaitAction final : public Action {
public:
    explicit WaitAction(const Wait& wait) : nanos_(wait.on_cpu ? real(wait.time.count()) : 0) {}

    Done run(Count passes, double /*frames*/) override { return {passes, real(passes) * nanos_}; }
    [[nodiscard]] Outlook outlook(double /*frames*/) const override { return {.nanos = nanos_}; }

private:
    double nanos_;
};

class SystemGcAction final : public Action {
public:
    explicit SystemGcAction(Jvm& jvm) : jvm_(jvm), disabled_(jvm.vm().flags.on("DisableExplicitGC")) {}

    Done run(Count passes, double /*frames*/) override {
        for (Count pass = 0; pass < passes && !disabled_; ++pass) {
            if (jvm_.timeline().over()) return {pass};
            jvm_.collector().system_gc();
        }
        return {passes};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override { return {.pauses = !disabled_}; }

private:
    Jvm& jvm_;
    bool disabled_;
};

class ReleaseAction final : public Action {
public:
    ReleaseAction(std::size_t pin, Jvm& jvm) : pin_(pin), jvm_(jvm) {}

    Done run(Count passes, double /*frames*/) override {
        jvm_.release(pin_);
        return {passes};
    }

    /// What is pinned after it must stay pinned, so a leap ends at it.
    [[nodiscard]] Outlook outlook(double /*frames*/) const override { return {.runs = 0}; }

private:
    std::size_t pin_;
    Jvm& jvm_;
};

/// Compiler threads do the work, so it takes none of the application's time.
class CompileAction final : public Action {
public:
    CompileAction(const Compile& step, Jvm& jvm) : size_(step.size), keeper_(step.keep), jvm_(jvm) {}

    Done run(Count passes, double /*frames*/) override {
        const Count hot_from = keeper_.held().begin;
        keeper_.advance(keeper_.held().end + passes, jvm_.timeline().stretch());
        jvm_.code_cache().add(passes * size_, jvm_.collector());
        jvm_.code_cache().go_cold((keeper_.held().begin - hot_from) * size_);
        return {passes};
    }

    [[nodiscard]] Outlook outlook(double /*frames*/) const override {
        return {.runs = std::min(ratio(jvm_.code_cache().room(), size_), ratio(mib * 8, size_) + 1)};
    }

private:
    Bytes size_;
    Keeper keeper_;
    Jvm& jvm_;
};

}  // namespace

std::unique_ptr<Action> action_for(const Wait& step, const Site& /*site*/) {
    return std::make_unique<WaitAction>(step);
}

std::unique_ptr<Action> action_for(const SystemGc& /*step*/, const Site& site) {
    return std::make_unique<SystemGcAction>(site.jvm);
}

std::unique_ptr<Action> action_for(const Release& step, const Site& site) {
    return std::make_unique<ReleaseAction>(step.pin, site.jvm);
}

std::unique_ptr<Action> action_for(const Compile& step, const Site& site) {
    return std::make_unique<CompileAction>(step, site.jvm);
}

}  // namespace jvmsim
