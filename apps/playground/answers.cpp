#include "apps/playground/answers.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "notebooks-export/report/report.hpp"
#include "notebooks-export/terminal.hpp"
#include "study/built_ins.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"

namespace jvmsim::playground {
namespace {

using Clock = std::chrono::steady_clock;

struct Stopped {};

/// Shows the page how far the work has come. A preview then stops; other work goes on, and shows more from time to
/// time.
class Progress final : public Observer {
public:
    Progress(const Json& request, const Page& page, Report draft, Duration horizon)
        : page_(page), draft_(std::move(draft)), horizon_(horizon), is_preview_(request.value("preview", false)) {
        due_ = Clock::now() + (is_preview_ ? preview_time : interval);
    }

    void on(Span when, const Event& /*event*/) override {
        // Reading the clock leaves WebAssembly, which costs more than most events do.
        if (++events_ % 16 != 0 || Clock::now() < due_) return;
        const bool ends = horizon_ < never;
        draft_.finding.text = fmt::format("{}: {}{}…", draft_.simulated ? "Simulating" : "Reading",
                                          format_time(when.to), ends ? " of " + format_time(horizon_) : " so far");
        page_.post({{"last", is_preview_},
                    {"partial", true},
                    {"report", json_of(draft_)},
                    {"horizon", ends ? seconds(horizon_) : 0}});
        if (is_preview_) throw Stopped{};
        due_ = Clock::now() + interval;
    }

private:
    static constexpr Duration preview_time = 60ms;
    static constexpr Duration interval = 500ms;

    const Page& page_;
    Report draft_;
    Duration horizon_;
    bool is_preview_;
    Clock::time_point due_;
    unsigned events_ = 0;
};

Json catalogue() {
    Json all{{"scenarios", Json::array()}, {"jdks", Json::array()}, {"collectors", Json::array()}};
    for (const BuiltIn& file : built_ins()) {
        if (file.folder == "incidents" || file.folder == "examples" || file.folder == "advice")
            all["scenarios"].push_back({{"folder", file.folder}, {"name", file.name}, {"text", file.text}});
    }
    for (const JdkProfile& profile : jdk_profiles()) {
        Json& jdks = all["jdks"];
        if (jdks.empty() || jdks.back() != profile.since.feature) jdks.push_back(profile.since.feature);
    }
    for (const CollectorName& collector : collector_names)
        all["collectors"].push_back({{"name", collector.name}, {"title", collector.title}, {"flag", collector.flag}});
    return all;
}

/// What the controls show: the JVM after ergonomics, with only the flags that its collector reads.
Json settings_of(const ScenarioFile& file, const JvmSpec& spec, const Launch& jvm) {
    Json settings = json_of_launch(spec, jvm);
    for (const ModelledFlag& flag : flag_table) {
        if (!flag.read_by(jvm.collector)) settings["values"].erase(std::string(flag.name));
    }
    settings["variants"] = file.variants();
    return settings;
}

void simulate(const Json& request, const Page& page) {
    const ScenarioFile file(request.at("name"), request.at("text"));
    Changes changes{.variant = request.at("variant"), .flags = split_flags(request.at("flags").get<std::string>())};
    // An edit may have removed the variant.
    if (std::ranges::count(file.variants(), changes.variant) == 0) changes.variant = Changes::base;
    if (const std::string jdk = request.at("jdk"); !jdk.empty()) changes.jdk = parse_jdk(jdk);
    const Scenario scenario = file.scenario(changes);
    const Launch jvm = launch(scenario.jvm);
    page.post({{"settings", settings_of(file, scenario.jvm, jvm)}});
    require_start(file, changes);

    std::deque<Series> series(1);
    const Run unfinished{changes.variant, scenario, jvm, {}, {}, {}};
    Report draft = report_of(file, {&unfinished, 1}, series);
    draft.tables.clear();
    draft.timelines.front().outcome = "not yet known";
    Progress progress(request, page, std::move(draft), scenario.duration);
    const Run run = run_scenario(file, changes, 1, {&series.front(), &progress});
    page.post(
        {{"last", true}, {"report", json_of(report_of(file, {&run, 1}, series))}, {"metrics", json_of(run.metrics)}});
}

void read_log(const Json& request, const Page& page) {
    std::vector<Input> inputs;
    for (const std::string name : request.at("files")) {
        inputs.emplace_back(name,
                            [&page, file = inputs.size()](std::span<char> buffer) { return page.read(file, buffer); });
    }
    Series series;
    Report draft{inputs.at(0).name(), {}};
    draft.simulated = false;
    draft.timelines.push_back({"log", "", "", "not yet known", {}, &series});
    Progress progress(request, page, std::move(draft), never);
    const Inspection inspection = inspect(std::move(inputs), {&series, &progress});
    page.post({{"last", true},
               {"report", json_of(report_of(inspection, series))},
               {"metrics", json_of(inspection.log.metrics)}});
}

}  // namespace

void answer(const Json& request, const Page& page) {
    try {
        if (request.at("kind") == "list") return page.post({{"last", true}, {"catalogue", catalogue()}});
        request.at("kind") == "inspect" ? read_log(request, page) : simulate(request, page);
    } catch (const Stopped&) {
        return;
    } catch (const std::exception& error) {
        page.post({{"last", true}, {"error", error.what()}});
    }
}

}  // namespace jvmsim::playground
