#include "models/metaspace/started_jvm.hpp"

#include <algorithm>

namespace jvmsim {
namespace {

// Means over the 1,850 classes that log4j adds to a bare JDK 8.
constexpr double metadata_per_class = 5600;
constexpr double class_space_share = 0.125;
constexpr Bytes heap_per_class = 1500;
constexpr double committed_per_used = 1.02;
// The classes that hold a scenario's reflective methods.
constexpr Bytes holder_class = 1000;
constexpr Bytes holder_method = 170;

}  // namespace

JdkProfile::BareJvm started_jvm(const Scenario& scenario, const JdkProfile& jdk) {
    const Baseline& given = scenario.baseline;
    const JdkProfile& measured_on = profile_for(given.jdk);
    const JdkProfile::BareJvm& bare = measured_on.bare;
    const bool has_chunks = measured_on.metadata != JdkProfile::Metadata::permgen;

    Count holders = 0;
    Bytes holders_used = 0;
    for (const MethodGroupSpec& group : scenario.methods) {
        holders += divide_up(group.count, group.per_class);
        holders_used += divide_up(group.count, group.per_class) * holder_class + group.count * holder_method;
    }

    // The application's share: what is there beyond a bare JVM.
    Bytes used = holders_used;
    if (given.classes) used = scaled(*given.classes - bare.classes, metadata_per_class);
    if (given.class_space_used && !given.classes && has_chunks) {
        used = scaled(*given.class_space_used - bare.class_space_used, 1 / class_space_share);
    }
    if (given.metaspace_committed && has_chunks) {
        const Bytes fitting = scaled(*given.metaspace_committed - bare.metaspace_committed, 1 / committed_per_used);
        used = given.classes ? std::min(used, fitting) : fitting;
    }
    if (given.metaspace_used) used = *given.metaspace_used - bare.metaspace_used;
    const bool any_size = given.metaspace_used || given.metaspace_committed || given.class_space_used;
    const Count estimate = any_size ? std::max(holders, scaled(used, 1 / metadata_per_class)) : holders;
    const Count classes = given.classes ? *given.classes - bare.classes : estimate;
    const Bytes class_space = given.class_space_used && has_chunks ? *given.class_space_used - bare.class_space_used
                                                                   : scaled(used, class_space_share);
    const Bytes heap = given.heap_live ? *given.heap_live - bare.heap_live : classes * heap_per_class;

    JdkProfile::BareJvm started = jdk.bare;
    const auto add = [](Bytes& figure, Bytes share) { figure = std::max<Bytes>(figure + share, 0); };
    add(started.classes, classes);
    add(started.metaspace_used, used);
    add(started.class_space_used, class_space);
    add(started.heap_live, heap);
    started.class_space_used = std::min(started.class_space_used, started.metaspace_used);
    // A small JVM's first chunks are mostly empty, and take up the application's first classes.
    started.metaspace_committed =
        std::max(started.metaspace_committed, scaled(started.metaspace_used, committed_per_used) + 256 * kib);
    if (given.metaspace_committed && measured_on.column == jdk.column) {
        started.metaspace_committed = std::max(*given.metaspace_committed, started.metaspace_used);
    }
    return started;
}

}  // namespace jvmsim
