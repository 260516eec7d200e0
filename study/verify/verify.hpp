#pragma once

#include <functional>

#include "study/verify/agreement.hpp"
#include "study/verify/workbench.hpp"

namespace jvmsim {

struct RealJvm {
    std::string java;
    std::string javac;
    /// log4j-api and log4j-core. Without them, a stand-in makes the same class searches.
    std::vector<std::string> log4j_jars;
    int cpus;
    Bytes memory;
};

struct VerifyOptions {
    int runs = 1;
    /// A longer scenario is cut to this.
    Duration longest = 20s;
    std::function<void(const std::string&)> progress = [](const std::string&) {};
};

struct Verification {
    /// What was really run and predicted: on this JDK and machine, from the baseline that was measured.
    MeasuredCase real;
    Metrics predicted;
    /// Each way in which that differs from the scenario as written.
    std::vector<std::string> notes;

    [[nodiscard]] std::vector<Agreement> counts() const;
    [[nodiscard]] std::vector<Agreement> times() const;
    /// The outcome and every count agree. Times depend on the machine, so they do not decide.
    [[nodiscard]] bool holds() const;
};

/// Asks the JVM. Throws BadInput if it is no HotSpot.
JdkVersion version_of(const RealJvm& jvm, Workbench& bench);

/// Runs the scenario, whose JDK must be that JVM's, for real. Throws BadInput if that cannot be done.
Verification verify(Scenario scenario, const RealJvm& jvm, Workbench& bench, const VerifyOptions& options);

}  // namespace jvmsim
