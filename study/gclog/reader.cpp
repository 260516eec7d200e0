#include "study/gclog/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/meter.hpp"
#include "study/bad_input.hpp"
#include "study/gclog/classic.hpp"
#include "study/gclog/unified.hpp"

namespace jvmsim {
namespace {

using namespace gclog;

constexpr std::size_t most_examples = 5;
constexpr std::size_t longest_example = 160;

/// Tries the format of the last line first, since nearly every line is in it.
class Formats {
public:
    explicit Formats(Narrator& narrator) : narrator_(narrator), classic_(narrator), unified_(narrator) {}

    bool read(std::string_view line) {
        if (is_unified_ ? unified_.read(line) : classic_.read(line)) return true;
        if (is_unified_ ? is_classic_line(line) : unified_.read(line)) {
            if (is_unified_) {
                unified_.flush();
                is_unified_ = false;
                return classic_.read(line);
            }
            classic_.end();
            return is_unified_ = true;
        }
        if (const auto error = read_error(line)) {
            classic_.flush();
            unified_.flush();
            narrator_.out_of_memory(*error);
        }
        return false;
    }

    /// Returns how many pauses were cut off.
    Count end() {
        classic_.end();
        unified_.flush();
        return classic_.cut_off();
    }

private:
    static bool is_classic_line(std::string_view line) {
        return line.find("[GC ") != std::string_view::npos || line.find("[Full GC") != std::string_view::npos ||
               line.find(" JRE (") != std::string_view::npos;
    }

    Narrator& narrator_;
    Classic classic_;
    Unified unified_;
    bool is_unified_ = false;
};

/// What the start of a file shows.
struct Glance {
    bool collects;
    bool starts;
    Stamp stamp;
    Count id;
};

Glance glance_at(const Input& input) {
    Narrator narrator({}, nullptr);
    Formats formats(narrator);
    Input head = Input::of_bytes("", std::string(input.head()));
    Lines lines(head);
    for (std::string_view line; narrator.heard() == 0 && lines.next(line);) formats.read(line);
    formats.end();
    return {narrator.heard() > 0, narrator.jvm().from_start, narrator.first_stamp(), narrator.first_id()};
}

/// By the best clock that all have. A file with no collection yet is the start if it names the collector, else the end.
void sort_by_time(std::vector<Input>& inputs) {
    if (inputs.size() < 2) return;
    std::vector<std::pair<Glance, Input>> placed;
    placed.reserve(inputs.size());
    for (Input& input : inputs) placed.emplace_back(glance_at(input), std::move(input));
    const auto all_have = [&](Count Stamp::* clock) {
        return std::ranges::all_of(
            placed, [&](const auto& each) { return !each.first.stamp.told() || each.first.stamp.*clock != untold; });
    };
    const auto clock = all_have(&Stamp::clock_us) ? &Stamp::clock_us : &Stamp::uptime_us;
    std::ranges::stable_sort(placed, {}, [&](const auto& each) {
        const auto& [position, input] = each;
        const bool is_last = !position.collects && !position.starts;
        return std::tuple(is_last, position.stamp.*clock, position.id);
    });
    inputs.clear();
    for (auto& each : placed) inputs.push_back(std::move(each.second));
}

}  // namespace

std::string why_no_gc_log(const Input& input) {
    const std::string_view head = input.head();
    const auto has = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
    if (head.empty()) return "it is empty";
    if (head.starts_with("PK\3\4")) return "it is a zip archive; unpack it first";
    if (head.starts_with("JAVA PROFILE")) return "it is a heap dump";
    if (has("<verbosegc") || has("<af type=")) return "it is from OpenJ9 or IBM's JVM, and only HotSpot's are read";
    if (has("Full thread dump")) return "it is a thread dump, which `jvmsim fit` takes beside a GC log";
    if (has("S0C ")) return "it is jstat's output, which `jvmsim fit` takes";
    if (head.starts_with('{') || head.starts_with("//")) return "it looks like JSON; for a scenario, use `jvmsim run`";
    if (has({"\0", 1})) return "it is not text";
    return "no line is a HotSpot collector's; log with -Xlog:gc*:file=gc.log, or on JDK 8 with -Xloggc:gc.log "
           "-XX:+PrintGCDetails";
}

bool looks_like_gc_log(const Input& input) {
    const Glance glance = glance_at(input);
    const auto has = [&](std::string_view sign) { return input.head().find(sign) != std::string_view::npos; };
    return glance.collects || glance.starts ||
           std::ranges::any_of(std::array{"][gc", "][safepoint", "Total time for which application", "{Heap before ",
                                          "GC log file created"},
                               has);
}

GcLog read_gc_log(std::vector<Input> inputs, const LogListeners& listeners) {
    sort_by_time(inputs);
    Meter meter;
    std::vector<Observer*> observers = listeners.observers;
    observers.push_back(&meter);
    Narrator narrator(std::move(observers), listeners.records);
    Formats formats(narrator);
    GcLog log;
    for (Input& input : inputs) {
        Lines lines(input);
        Count number = 0;
        const Count heard = narrator.heard();
        const Count strange = log.strange_lines;
        const std::size_t examples = log.examples.size();
        for (std::string_view line; lines.next(line);) {
            ++number;
            if (line.empty() || formats.read(line) || line.find_first_not_of(" \t") == std::string_view::npos) continue;
            if (listeners.other_lines) listeners.other_lines(input, line);
            ++log.strange_lines;
            if (log.examples.size() < most_examples)
                log.examples.push_back({input.name(), number, std::string(line.substr(0, longest_example))});
        }
        if (&input == &inputs.back()) log.cut_off_pauses = formats.end();
        if (narrator.heard() > heard + 1 || (narrator.heard() > heard && log.files.empty()) ||
            looks_like_gc_log(input)) {
            log.files.push_back(input.name());
            log.lines += number;
            continue;
        }
        // The newest file of a rotated set may have nothing in it yet.
        const bool blank_among_others = inputs.size() > 1 && log.strange_lines == strange;
        if (!listeners.other_lines && !blank_among_others)
            throw BadInput(fmt::format("{}: is no GC log: {}", input.name(), why_no_gc_log(input)));
        log.strange_lines = strange;
        log.examples.resize(examples);
    }
    if (log.files.empty() && !listeners.other_lines) throw BadInput("none of the files is a GC log: they are empty");
    narrator.finish();
    log.jvm = narrator.main_jvm();
    log.starts = narrator.starts();
    log.metrics = meter.metrics();
    narrator.amend(log.metrics);
    log.outcome = narrator.outcome();
    log.pauses = narrator.pauses();
    return log;
}

}  // namespace jvmsim
