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
    /// The most that the log shows in use.
    double peak = 0;
    /// Then. Zero if the log does not tell.
    double committed_per_used = 0;
    /// So much is committed that the classes that stay must have a loader each.
    bool own_loaders = false;
    /// What collections leave keeps rising, so `lasting` goes on after the log's end.
    bool leaks = false;
    /// The log has no size of class metadata, or none after a collection that could unload.
    bool guesses_size = false;
    bool guesses_unloading = false;
    /// Only the number of collections for metadata shows that classes are thrown away.
    bool guesses_passing = false;
};

/// The first takes what collections leave as staying. But a concurrent cycle leaves every dead loader that is still
/// young, so there may be a second, in which only start-up's classes stay. A simulation can tell which is right.
std::vector<ClassFit> fit_classes(const History& history, const Launch& jvm);

}  // namespace jvmsim::fit
