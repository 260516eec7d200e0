#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/flags/arguments.hpp"

namespace jvmsim {

/// What a JDK makes of its command line on a machine.
struct Launch {
    const JdkProfile* jdk;
    FlagValues flags;
    std::vector<FlagVerdict> verdicts;
    CollectorKind collector = CollectorKind::serial;
    /// Why the JVM would not start.
    std::optional<std::string> refusal{};
};

Launch launch(const JvmSpec& jvm);

/// How `Method.invoke` reaches its target.
enum class ReflectionMode : std::uint8_t { inflating, generated_at_once, native_only, method_handles };

ReflectionMode reflection_mode(const FlagValues& flags, const JdkProfile& jdk);

}  // namespace jvmsim
