#include "study/evidence/application_log.hpp"

#include <algorithm>
#include <utility>

#include "study/gclog/cursor.hpp"

namespace jvmsim::evidence {

bool ApplicationLog::read(std::string_view line) {
    gclog::Cursor text{line};
    if (text.spaces().rest.size() < line.size() && text.take("at ") && contains(text.rest, "(")) {
        if (in_cause_) return true;
        trace_.add(text.rest);
        trace_is_extended_ = trace_is_extended_ || text.rest.ends_with(']');
        return true;
    }
    if (text.take("Caused by: ") || text.take("Suppressed: ") || text.take("... ")) {
        in_cause_ = trace_.frames > 0;
        return in_cause_;
    }
    const std::optional<Duration> time = time_in(line);
    // A cause's message may have several lines.
    if (in_cause_ && !time && !contains(line, "Exception") && !contains(line, "Error")) return false;
    end_trace();
    if (!time) return false;
    if (*time < 24h && time_ && *time + midnights_ < *time_ - 12h && midnights_ < 24h * 10'000) midnights_ += 24h;
    time_ = *time + (*time < 24h ? midnights_ : 0ns);
    return false;
}

void ApplicationLog::end_trace() {
    in_cause_ = false;
    if (trace_.frames == 0) return;
    traces.add(std::exchange(trace_, {}));
    if (std::exchange(trace_is_extended_, false)) ++extended;
    if (time_) times_.add(seconds(*time_));
}

void ApplicationLog::end_file() {
    end_trace();
    time_.reset();
    midnights_ = {};
}

std::optional<double> ApplicationLog::rate(std::optional<Span> during) const {
    std::vector<double> times = times_.samples();
    if (times.size() < 2) return std::nullopt;
    std::ranges::sort(times);
    const double each = traces.count / real(std::ssize(times));
    auto first = times.begin() + std::ssize(times) / 4;
    auto last = times.end() - 1 - std::ssize(times) / 4;
    if (during) {
        // The log may have no dates. A dump's time is cut to a whole second.
        const Duration days = times.front() < seconds(24h) ? during->from / 24h * 24h : 0h;
        const auto from = std::ranges::lower_bound(times, seconds(during->from - days));
        const auto to = std::ranges::lower_bound(times, seconds(during->to - days) + 1);
        if (to - from > 10 && to[-1] > *from) {
            first = from;
            last = to - 1;
        }
    }
    return *last > *first ? std::optional(each * real(last - first) / (*last - *first)) : std::nullopt;
}

}  // namespace jvmsim::evidence
