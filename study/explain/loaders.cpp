#include <fmt/format.h>

#include <algorithm>

#include "models/flags/launch.hpp"
#include "study/explain/answers.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

std::string classes(Count count) { return format_count(count, "class", "classes"); }

std::string_view when_unloaded(const Launch& jvm) {
    if (!jvm.flags.on("ClassUnloading")) return "ClassUnloading is off, so they stay for good.";
    switch (jvm.collector) {
        case CollectorKind::cms:
            if (!jvm.flags.on("CMSClassUnloadingEnabled"))
                return "CMSClassUnloadingEnabled is off, so only a Full GC unloads them.";
            return "A young collection never unloads: they wait for a Full GC, or for a CMS cycle that begins after "
                   "they have been promoted.";
        case CollectorKind::g1:
            if (!jvm.flags.on("ClassUnloadingWithConcurrentMark"))
                return "Marking cycles do not unload classes on this JVM, so only a Full GC does.";
            return "A young collection never unloads: they wait for a Full GC, or for a marking cycle that begins "
                   "after they have been promoted.";
        case CollectorKind::zgc:
            if (!jvm.jdk->zgc.unloads_classes) return "This JDK's ZGC never unloads classes, so they stay for good.";
            if (jvm.flags.on("ZGenerational"))
                return "They wait for a major cycle that begins after they have been promoted.";
            return "They go in the next cycle.";
        case CollectorKind::shenandoah:
            return jvm.flags.on("ClassUnloadingWithConcurrentMark")
                       ? "They go in the next cycle."
                       : "ClassUnloadingWithConcurrentMark is off, so cycles leave them.";
        default: return "A young collection never unloads: they wait for the next Full GC.";
    }
}

Answer about_group(const LoaderState& group, const Launch& jvm, const Snapshot& snapshot) {
    Answer answer{Answer::Topic::loaders, snapshot.time,
                  fmt::format("{}: {} loaded", group.name, format_count(group.loaders)), ""};
    std::string& text = answer.text;
    text = fmt::format("They have {}, which use {} of Metaspace in {} of chunks.", classes(group.classes),
                       format_size(group.used), format_size(group.chunks));
    if (!group.holders.empty()) {
        text += group.kind == LoaderState::Kind::anonymous
                    ? " Such a class lives while a path leads to it from a root."
                    : " A loader and all its classes live while a path leads to it from a root.";
    }
    for (const LoaderState::Holder& holder : group.holders) {
        answer.paths.push_back(fmt::format("{} -> {} ({}{})", fmt::join(holder.path, " -> "), group.name,
                                           format_count(holder.loaders), holder.soft ? ", softly" : ""));
    }
    if (std::ranges::any_of(group.holders, &LoaderState::Holder::soft)) {
        const Bytes free = std::max<Bytes>(jvm.flags.integer("MaxHeapSize") - snapshot.heap.old, 0);
        text += fmt::format(
            " A soft reference is cleared once it has been idle for SoftRefLRUPolicyMSPerMB ({} ms) for each free MB "
            "of heap: about {}, with {} free after a collection. A full Metaspace plays no part, until the last "
            "collection before an OutOfMemoryError.",
            jvm.flags.integer("SoftRefLRUPolicyMSPerMB"),
            format_time(scaled(jvm.flags.millis("SoftRefLRUPolicyMSPerMB"), ratio(free, mib))), format_size(free));
    }
    if (group.dead > 0)
        text +=
            fmt::format(" {} dead: no path leads there. {}", format_count(group.dead, "is", "are"), when_unloaded(jvm));
    text += group.unloaded == 0
                ? " None has been unloaded so far."
                : fmt::format(" {} been unloaded so far.", format_count(group.unloaded, "other has", "others have"));
    return answer;
}

}  // namespace

std::vector<Answer> explain_loaders(const Scenario& scenario, const Snapshot& snapshot) {
    const Launch jvm = launch(scenario.jvm);
    std::vector<LoaderState> loaders = snapshot.loaders;
    std::ranges::stable_sort(loaders, std::greater<>(), &LoaderState::chunks);
    std::vector<Answer> answers;
    for (const LoaderState& state : loaders) {
        if (state.kind != LoaderState::Kind::named) {
            answers.push_back(about_group(state, jvm, snapshot));
        } else if (state.classes > 0) {
            const std::string name = fmt::format("loader \"{}\"", state.name);
            answers.push_back(
                {Answer::Topic::loaders,
                 snapshot.time,
                 fmt::format("{}: {} defined", name, classes(state.classes)),
                 fmt::format("They use {} of Metaspace. A class goes only with its whole loader, and this one lives as "
                             "long as the application, so they are never unloaded, used or not.",
                             format_size(state.used)),
                 1,
                 {"GC roots -> " + name}});
        }
    }
    if (answers.empty()) {
        answers.push_back({Answer::Topic::loaders, snapshot.time, "No class has been defined since the start",
                           fmt::format("The {} of the started JVM belong to loaders that live as long as it does.",
                                       classes(snapshot.metaspace.classes))});
    }
    return answers;
}

}  // namespace jvmsim
