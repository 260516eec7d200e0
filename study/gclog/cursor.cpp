#include "study/gclog/cursor.hpp"

#include <chrono>

namespace jvmsim::gclog {

Count Cursor::date() {
    const auto field = [&](std::string_view separators) {
        const Count value = count(9999);
        if (value == untold || separators.find(peek()) == std::string_view::npos) return untold;
        rest.remove_prefix(1);
        return value;
    };
    const Count year = field("-");
    const Count month = field("-");
    const Count day = field("T ");
    const Count hour = field(":");
    const Count minute = field(":");
    const Count nanos = decimal();
    if (std::min({year - 1971, month, day, hour, minute, nanos}) < 0 || year > 2200 || month > 12 || day > 31)
        return untold;
    const Count sign = take("+") ? 1 : take("-") ? -1 : 0;
    const Count zone = sign == 0 ? 0 : std::max<Count>(count(2400), 0);
    const std::chrono::sys_days days =
        std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
    const Count minutes =
        (days.time_since_epoch().count() * 24 + hour) * 60 + minute - sign * (zone / 100 * 60 + zone % 100);
    return minutes * 60'000'000 + nanos / 1000;
}

}  // namespace jvmsim::gclog
