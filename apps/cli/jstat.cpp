#include "notebooks-export/jdk_tools/jstat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/moment.hpp"
#include "study/quantities.hpp"

namespace jvmsim::cli {
namespace {

constexpr Count most_samples = 200'000;

/// The shortest round one that gives no more than two screens.
Duration interval_for(Duration run) {
    for (const Duration interval : {Duration(10ms), Duration(100ms), Duration(1s), Duration(10s), Duration(1min),
                                    Duration(10min), Duration(1h), Duration(6h)}) {
        if (run / interval <= 120) return interval;
    }
    return 24h;
}

class JstatCommand final : public Command {
public:
    About declare(Options& options) override {
        moment_.declare(options);
        options.option("INTERVAL", "", "Between samples; a bare number is milliseconds, as for jstat",
                       [&](const std::string& text) {
                           const bool bare = text.find_first_not_of("0123456789") == std::string::npos;
                           interval_ = parse_time(bare ? text + "ms" : text);
                           if (*interval_ < 1ms) throw BadInput("the least is 1ms");
                       });
        options.number("COUNT", "How many samples (until the run ends)", count_, 1, most_samples);
        const auto view = [&](const char* name, const char* help, Jstat::View chosen) {
            options.option(name, "", help, [this, chosen](const std::string&) { view_ = chosen; });
        };
        view("--gc", "Capacities and use, in KB (the default). One dash will do, as for jstat.", Jstat::View::gc);
        view("--gcutil", "Use in percent", Jstat::View::gcutil);
        view("--gccause", "That, with the causes of the last and the present collection", Jstat::View::gccause);
        options.flag("-t,--timestamp", "Start each row with the time in seconds", timestamp_);
        return {"jstat", "What would jstat show?", "-gc -t high-water-mark 1min 10"};
    }

    Exit run(bool json) override {
        const Scenario scenario = moment_.scenario();
        Duration last = scenario.duration;
        // The run may end sooner than that, which matters only for choosing the interval and for the limit.
        if (!interval_ || (!count_ && last / *interval_ >= most_samples)) last = run_to(scenario, never).time;
        const Duration interval = interval_.value_or(interval_for(last));
        if (count_ && *count_ <= last / interval) last = interval * (*count_ - 1);
        if (last / interval >= most_samples) {
            throw BadInput(
                fmt::format("a sample every {} for {} is over {} samples; give a longer INTERVAL, or a COUNT",
                            format_time(interval), format_time(last), format_count(most_samples)));
        }
        const Jstat jstat(launch(scenario.jvm), view_, timestamp_);
        // As one Json value, a long series would take ten times the memory of its text.
        std::string text =
            json ? fmt::format(R"({{"interval_s": {}, "samples": [)", ratio(interval, 1s)) : jstat.header();
        sample_counters(scenario, interval, last, [&](const Counters& counters) {
            text +=
                json ? (counters.time == 0ns ? "\n  " : ",\n  ") + jstat.json(counters).dump() : jstat.row(counters);
        });
        print(json ? text + "\n]}\n" : text);
        return Exit::done;
    }

private:
    Moment moment_;
    std::optional<Duration> interval_;
    std::optional<int> count_;
    Jstat::View view_ = Jstat::View::gc;
    bool timestamp_ = false;
};

}  // namespace

std::unique_ptr<Command> jstat_command() { return std::make_unique<JstatCommand>(); }

}  // namespace jvmsim::cli
