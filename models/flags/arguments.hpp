#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/flags/flag_table.hpp"
#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

/// What becomes of one argument of `java`.
struct FlagVerdict {
    enum class Kind : std::uint8_t { modelled, not_modelled, ignored, fatal };

    std::string text;
    std::size_t level = 0;
    Kind kind = Kind::modelled;
    std::string reason{};
    /// Its row in `flag_table`, if it has one.
    std::optional<std::size_t> row{};
};

struct Arguments {
    FlagValues values;
    std::vector<FlagVerdict> verdicts;
};

/// Reads arguments as this JDK's launcher and VM do, before ergonomics. The last setting wins. A collector chosen at
/// a later level replaces the earlier one, and drops the flags that only the earlier one takes.
Arguments parse_arguments(const std::vector<std::vector<std::string>>& levels, const JdkProfile& jdk);

/// The name that an argument sets: "MaxHeapSize" for -Xmx1g, "UseG1GC" for -XX:+UseG1GC, "a.b" for -Da.b=c.
std::string flag_name(const std::string& argument);

}  // namespace jvmsim
