#pragma once

#include <stdexcept>

#include "models/flags/flag_table.hpp"
#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

/// The JVM will not start, for the reason given.
struct VmRefusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The collector named by the flags, or the one that this JDK picks for the machine. Throws VmRefusal.
CollectorKind choose_collector(const FlagValues& flags, const JvmSpec& machine, const JdkProfile& jdk);

/// Gives every size and thread count its final value, as -XX:+PrintFlagsFinal would show it. Throws VmRefusal.
void apply_ergonomics(FlagValues& flags, CollectorKind collector, const JvmSpec& machine, const JdkProfile& jdk);

/// What the spaces of a generation are aligned to.
constexpr Bytes space_alignment(CollectorKind collector) {
    return collector == CollectorKind::parallel ? 512 * kib : 64 * kib;
}

/// What Metaspace's limits and the high-water mark are aligned to.
Bytes commit_alignment(const JdkProfile& jdk);

}  // namespace jvmsim
