#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/metrics.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

// Each parser throws BadInput with the cause; the caller adds the place.

/// "512m", "512 MB", "1.5g", "4096". All are binary, as for `java`.
Bytes parse_size(std::string_view text);
/// "200ms", "30 sec", "1.5h", "1h30min".
Duration parse_time(std::string_view text);
/// "2,000/s", "5/min", "300 req/s", "300 rps". Returns iterations a second.
double parse_rate(std::string_view text);
/// "42", "1,000,000", "1e6", "5%".
double parse_number(std::string_view text);
/// "8", "1.8", "8u25", "1.8.0_25", "17.0.15".
JdkVersion parse_jdk(std::string_view text);

/// How many bytes or seconds a unit is, or nothing if it is not of that kind.
std::optional<double> size_unit(std::string_view unit);
std::optional<double> time_unit(std::string_view unit);

std::string format_size(Bytes size);
std::string format_time(Duration time);
std::string format_count(Count count);
/// "1 class", "2 classes".
std::string format_count(Count count, std::string_view one, std::string_view many);
std::string format_metric(std::optional<double> value, MetricSpec::Unit unit);

/// "35 to 38", or one figure if both read the same.
std::string format_range(std::optional<double> least, std::optional<double> most, MetricSpec::Unit unit);

}  // namespace jvmsim
