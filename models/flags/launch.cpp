#include "models/flags/launch.hpp"

#include <fmt/format.h>

#include <limits>

#include "models/flags/ergonomics.hpp"

namespace jvmsim {
namespace {

using Kind = FlagVerdict::Kind;

bool uses_method_handles(const FlagValues& flags, const JdkProfile& jdk) {
    return jdk.reflection == JdkProfile::Reflection::method_handles &&
           (!jdk.can_restore_inflation || flags.on("jdk.reflect.useDirectMethodHandle"));
}

/// Why a flag that the JVM accepted changes nothing, or nothing if it does have an effect.
std::optional<std::string> why_idle(const ModelledFlag& flag, const Launch& jvm) {
    if (!flag.read_by(jvm.collector)) return fmt::format("{} does not use it", names_of(jvm.collector).title);
    if (flag.name.starts_with("sun.reflect.") && uses_method_handles(jvm.flags, *jvm.jdk)) {
        return "this JDK reflects through method handles";
    }
    const bool unread =
        flag.name == "jdk.reflect.useDirectMethodHandle"
            ? !jvm.jdk->can_restore_inflation
            : flag.name.starts_with("jdk.reflect.") && jvm.jdk->reflection != JdkProfile::Reflection::method_handles;
    if (unread) return "this JDK does not read it";
    return std::nullopt;
}

/// Valid uses of a modelled flag that the model does not follow.
bool beyond_model(const ModelledFlag& flag, const Launch& jvm) {
    if (flag.name == "UseParNewGC") return jvm.flags.on("UseParNewGC") != (jvm.collector == CollectorKind::cms);
    return flag.name.ends_with("HeapFreeRatio") && jvm.collector == CollectorKind::parallel;
}

}  // namespace

Launch launch(const JvmSpec& jvm) {
    const JdkProfile& jdk = profile_for(jvm.jdk);
    Arguments arguments = parse_arguments(jvm.flags, jdk);
    Launch result{&jdk, arguments.values, std::move(arguments.verdicts)};
    for (const FlagVerdict& flag : result.verdicts) {
        if (flag.kind == Kind::fatal) {
            result.refusal = flag.reason;
            return result;
        }
    }
    try {
        JvmSpec machine = jvm;
        if (jdk.sees_container) machine.memory = std::min(jvm.memory, jvm.container_limit);
        result.collector = choose_collector(result.flags, machine, jdk);
        apply_ergonomics(result.flags, result.collector, machine, jdk);
    } catch (const VmRefusal& refusal) {
        result.refusal = refusal.what();
        return result;
    }
    for (FlagVerdict& flag : result.verdicts) {
        if (!flag.row) continue;
        if (beyond_model(flag_table[*flag.row], result)) {
            flag.kind = Kind::not_modelled;
        } else if (auto reason = why_idle(flag_table[*flag.row], result)) {
            flag.kind = Kind::ignored;
            flag.reason = std::move(*reason);
        }
    }
    return result;
}

ReflectionMode reflection_mode(const FlagValues& flags, const JdkProfile& jdk) {
    if (uses_method_handles(flags, jdk)) {
        return flags.on("jdk.reflect.useNativeAccessorOnly") ? ReflectionMode::native_only
                                                             : ReflectionMode::method_handles;
    }
    if (flags.on("sun.reflect.noInflation")) return ReflectionMode::generated_at_once;
    // The call counter is an int, so it can never pass this threshold.
    const bool out_of_reach = flags.integer("sun.reflect.inflationThreshold") == std::numeric_limits<int>::max();
    return out_of_reach ? ReflectionMode::native_only : ReflectionMode::inflating;
}

}  // namespace jvmsim
