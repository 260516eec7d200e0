#pragma once

#include "sim/units.hpp"

namespace jvmsim {

// What a JVM started here would see: the machine's resources, or the container's limits if they are lower.

int available_cpus();
Bytes available_memory();

}  // namespace jvmsim
