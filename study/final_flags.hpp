#pragma once

#include <string_view>
#include <vector>

#include "models/flags/launch.hpp"

namespace jvmsim {

struct FinalFlag {
    std::string_view name;
    double value;
    bool is_boolean;
    /// One of the few sizes and counts that say what kind of JVM this is.
    bool is_headline;
};

/// The modelled flags that this JDK has, after ergonomics. None if it would not start.
std::vector<FinalFlag> final_flags(const Launch& jvm);

}  // namespace jvmsim
