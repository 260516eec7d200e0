#include "models/workload/watchdog.hpp"

#include <fmt/format.h>

#include <ctime>

namespace jvmsim {
namespace {

constexpr Duration usual_window = 1500ms;
/// A window with fewer turns lies inside one sample, and says nothing of the run's pace until it is this long.
constexpr Count enough_turns = 1000;
constexpr Duration longest_window = 10s;
/// Reading the CPU time is a system call, and the wall clock is not.
constexpr Duration between_readings = 5ms;

std::string roughly(double time) {
    if (time < 120) return fmt::format("{:.0f} seconds", time);
    if (time < 7200) return fmt::format("{:.0f} minutes", time / 60);
    if (time < 72 * 3600) return fmt::format("{:.0f} hours", time / 3600);
    return time < 730 * 86'400 ? fmt::format("{:.0f} days", time / 86'400) : "years";
}

}  // namespace

Duration Watchdog::cpu_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

void Watchdog::look() {
    const auto now = std::chrono::steady_clock::now();
    if (now - looked_ < between_readings) return;
    looked_ = now;
    const Duration cpu = cpu_time();
    window_ += cpu - std::exchange(cpu_seen_, cpu);
    if (window_ < std::min(turns_ >= enough_turns ? usual_window : longest_window, limit_)) return;

    const Duration gained = timeline_.now() - std::exchange(window_began_, timeline_.now());
    // Pauses may have taken the run past its expected end. It may then well go on for as long again.
    const Duration left = timeline_.now() < end_ ? end_ - timeline_.now() : timeline_.now();
    spent_ += window_;
    const double needed = gained > 0ns ? seconds(spent_) + seconds(window_) * ratio(left, gained) : real(unlimited);
    slow_ = needed > seconds(limit_) ? slow_ + window_ : 0ns;
    if (slow_ > window_ && 2 * slow_ >= spent_) give_up(needed);
    window_ = 0ns;
    turns_ = 0;
}

void Watchdog::give_up(double needed) const {
    if (needed >= real(unlimited)) {
        throw TooLong(fmt::format(
            "the run makes no progress: its clock has stood at {:.6g} s for {} of work. Look for steps that "
            "take no time, and for an \"invoke\" with a huge \"count\"",
            seconds(timeline_.now()), roughly(seconds(slow_))));
    }
    throw TooLong(fmt::format(
        "the run would take too long to compute: {}, at its pace so far. {}, or raise --time-limit", roughly(needed),
        exact_ ? "Leave out --exact, shorten the duration"
               : "Shorten the duration, lower the rates or counts, give the JVM more memory"));
}

}  // namespace jvmsim
