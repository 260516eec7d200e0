#pragma once

#include "study/evidence/evidence.hpp"
#include "study/fit/draft.hpp"
#include "study/fit/figure.hpp"

namespace jvmsim::fit {

/// Adds what thread dumps, stack traces, jars and jcmd show of reflection and class searches, or says in the draft's
/// unknowns that they show nothing. Returns how well a run of that part reproduces them.
///
/// By Little's law, the mean number of threads seen at some work, divided by the rate of exceptions, is the time that
/// the work takes for each. That gives the steps' times. The cost of a failed search is then set by simulation.
std::vector<Figure> fit_reflection(const evidence::Evidence& evidence, Draft& draft);

/// Class metadata that the draft's accessors take, so that it is not loaded twice.
double accessor_metadata(const evidence::Evidence& evidence);

}  // namespace jvmsim::fit
