#pragma once

#include "models/flags/jdk_profile.hpp"

namespace jvmsim {

/// The baseline with every figure filled in, and converted to the JDK that runs. What the JDK itself loads is
/// swapped for the new JDK's share; what the application loads stays as it is.
JdkProfile::BareJvm started_jvm(const Scenario& scenario, const JdkProfile& jdk);

}  // namespace jvmsim
