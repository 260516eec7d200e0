#pragma once

#include "models/flags/launch.hpp"
#include "study/fit/curve.hpp"
#include "study/fit/history.hpp"

namespace jvmsim::fit {

/// The class metadata that an application loads, in bytes against time.
struct ClassFit {
    /// In use at time 0. No value if that is a bare JVM's, or unknown.
    std::optional<double> baseline;
    /// What stays loaded, and what is thrown away.
    Curve lasting;
    Curve passing;
    /// Of a class that is thrown away.
    double class_size = 0;
    /// The log has no size of class metadata, or none after a collection that could unload.
    bool guesses_size = false;
    bool guesses_unloading = false;
    /// Only the number of collections for metadata shows that classes are thrown away.
    bool guesses_passing = false;
};

ClassFit fit_classes(const History& history, const Launch& jvm);

}  // namespace jvmsim::fit
