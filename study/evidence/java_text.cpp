#include "study/evidence/java_text.hpp"

#include "study/gclog/cursor.hpp"

namespace jvmsim::evidence {

using gclog::Cursor;

std::optional<Duration> time_in(std::string_view line) {
    line = line.substr(0, 64);
    for (std::size_t colon = line.find(':', 2); colon != std::string_view::npos; colon = line.find(':', colon + 1)) {
        if (line.size() < colon + 6 || line[colon + 3] != ':') continue;
        Cursor text{line.substr(colon - 2)};
        const Count hours = text.count();
        const Count minutes = text.take(":") ? text.count() : gclog::untold;
        const Count nanos = text.take(":") ? text.decimal() : gclog::untold;
        if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || nanos < 0 || Duration(nanos) > 61s) continue;
        const Duration time = hours * 1h + minutes * 1min + Duration(nanos);
        Cursor date{line.substr(colon < 13 ? line.size() : colon - 13)};
        const Count year = date.count(2100);
        const Count month = date.take("-") ? date.count(12) : gclog::untold;
        const Count day = date.take("-") ? date.count(31) : gclog::untold;
        if (year < 1971 || month < 1 || day < 1) return time;
        const std::chrono::sys_days days(std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) /
                                         static_cast<int>(day));
        return days.time_since_epoch() + time;
    }
    return std::nullopt;
}

void Trace::add(std::string_view frame) {
    constexpr std::size_t most_accessors = 64;
    ++frames;
    Cursor text{frame};
    if (!text.pass("reflect.")) return;
    if (text.take("GeneratedMethodAccessor") && accessors.size() < most_accessors) {
        accessors.push_back(text.count());
    } else if (text.take("NativeMethodAccessorImpl.invoke(") || text.take("DirectMethodHandleAccessor.invoke(")) {
        ++other_calls;
    }
}

void Traces::add(const Trace& trace) {
    constexpr std::size_t most_accessors = 100'000;
    ++count;
    frames += real(trace.frames);
    other_calls += real(trace.other_calls);
    accessor_calls += real(std::ssize(trace.accessors));
    if (accessors.size() < most_accessors) accessors.insert(trace.accessors.begin(), trace.accessors.end());
}

}  // namespace jvmsim::evidence
