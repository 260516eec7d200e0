#pragma once

#include "study/for_each.hpp"

namespace jvmsim {

/// Runs the jobs on so many threads. The first exception stops the rest, and is thrown again.
ForEach on_threads(int threads);

/// What is left to do with a job's result, once all jobs before it have been delivered.
using Delivery = std::function<void()>;

/// Runs the jobs on so many threads, and their deliveries in order, one at a time. Jobs run only a bounded way ahead
/// of the slowest, so memory does not grow with their number.
void deliver_in_order(int threads, std::size_t jobs, const std::function<Delivery(std::size_t)>& job);

}  // namespace jvmsim
