#pragma once

#include <fmt/format.h>

#include <string>

#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

/// What a simulated JVM calls itself in its logs and dumps.
struct VmVersion {
    /// "25.191-b00" and "1.8.0_191-b00", or both "17.0.15+0-jvmsim".
    std::string vm;
    std::string runtime;
};

/// Without an update, it names the first that has the rules on which the run is made.
inline VmVersion vm_version(JdkVersion jdk) {
    const JdkProfile& profile = profile_for(jdk);
    const int update = jdk.update.value_or(profile.since.feature == jdk.feature ? profile.since.update.value_or(0) : 0);
    if (profile.unified_logging) {
        const std::string version = fmt::format("{}.0.{}+0-jvmsim", jdk.feature, update);
        return {version, version};
    }
    // HotSpot had a number of its own, 17 ahead of Java's.
    return {fmt::format("{}.{}-b00", jdk.feature + 17, update), fmt::format("1.{}.0_{:02}-b00", jdk.feature, update)};
}

}  // namespace jvmsim
