#include "models/simulate.hpp"

#include "models/meter.hpp"
#include "models/workload/driver.hpp"

namespace jvmsim {

Metrics simulate(const Scenario& scenario, std::vector<Observer*> observers) {
    const Launch launched = launch(scenario.jvm);
    if (launched.refusal) return {};
    // A pause that outlasts the duration counts only up to it.
    Meter meter({0ns, std::min(scenario.duration + 1ns, never)});
    observers.push_back(&meter);
    Jvm jvm(scenario, launched, std::move(observers));
    if (jvm.start()) {
        drive(scenario, jvm);
    } else {
        jvm.finish();
    }
    Metrics metrics = meter.metrics();
    for (const std::size_t row : scenario.untold_metrics) metrics.values[row].reset();
    return metrics;
}

}  // namespace jvmsim
