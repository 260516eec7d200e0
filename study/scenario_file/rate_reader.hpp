#pragma once

#include "study/scenario_file/node.hpp"

namespace jvmsim {

/// A steady rate, a list of changes, a daily wave or regular bursts. The file's times count from the start of the
/// run; the curve's count from `start`.
RateCurve read_rate(const Node& node, Duration start);

}  // namespace jvmsim
