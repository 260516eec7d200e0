#include "study/series/series.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "study/compare.hpp"
#include "study/finding.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

constexpr const char* churn = R"(
    "duration": "30d", "baseline": {"classes": 12000, "heap_live": "100m"}, "classes": {"script": {"size": "2k"}},
    "activities": {"rules": {"threads": 8, "rate": "2/s",
                             "steps": [{"define": "script", "loader": "new"}, {"allocate": "512k"}]}})";

Series::Column column_of(const Series& series, std::string_view name) {
    const std::vector<Series::Column> columns = series.columns();
    const auto found = std::ranges::find(columns, name, &Series::Column::name);
    REQUIRE(found != columns.end());
    return *found;
}

double peak_of(const Series& series, std::string_view name) { return std::ranges::max(column_of(series, name).values); }

/// The integral of a series of slices.
double total_of(const Series& series, std::string_view name) {
    const Series::Column column = column_of(series, name);
    double total = 0;
    for (std::size_t index = 0; index < column.times.size(); ++index) {
        const double length = std::min(seconds(column.resolution), seconds(series.span().to) - column.times[index]);
        total += column.values[index] * length;
    }
    return total;
}

std::string comparison_of(const std::string& name, std::vector<std::string> flags = {}) {
    const std::vector<Run> runs = compare(ScenarioFile::open(name), {.flags = std::move(flags)}, 1);
    std::vector<Finding> findings;
    findings.reserve(runs.size());
    for (const Run& run : runs) findings.push_back(finding_of(run.metrics));
    return finding_of(runs, findings).text;
}

}  // namespace

TEST_CASE("a gauge keeps every point until its limit") {
    Gauge gauge(32);
    for (Count second = 0; second < 32; ++second) gauge.set(second * 1s, second % 3);
    CHECK(gauge.points().size() == 32);
    CHECK(gauge.bucket() == 0ns);
}

TEST_CASE("past its limit, a gauge keeps the highest and the lowest value of every bucket") {
    for (unsigned seed = 1; seed <= 20; ++seed) {
        std::mt19937_64 random(seed);
        Gauge gauge(64);
        std::vector<Gauge::Point> all;
        Duration time = 1h;
        for (int step = 0; step < 3000; ++step) {
            // Bursts at one moment, and long gaps.
            time += Duration(static_cast<Count>(random() % (std::uint64_t{1} << random() % 40)));
            all.push_back({time, static_cast<Count>(random() % 1'000'000)});
            gauge.set(time, all.back().value);
        }
        const auto extremes = [&](const std::vector<Gauge::Point>& points) {
            std::map<Count, std::pair<Count, Count>> buckets;
            for (const auto& [when, value] : points) {
                auto& range = buckets.try_emplace((when - all[0].time) / gauge.bucket(), value, value).first->second;
                range = {std::min(range.first, value), std::max(range.second, value)};
            }
            return buckets;
        };
        CHECK(gauge.points().size() <= 64);
        CHECK(extremes(gauge.points()) == extremes(all));
        CHECK(gauge.points().back() == all.back());
    }
}

TEST_CASE("the rises of two activities over one leap add up to one ramp") {
    Gauge gauge(32);
    gauge.set(0s, 100);
    gauge.move({10s, 20s}, 110);
    gauge.move({10s, 20s}, 500);
    CHECK(gauge.points() == std::vector<Gauge::Point>{{0s, 100}, {10s, 100}, {20s, 500}});
}

TEST_CASE("one Full GC and the longest young collection survive among 100,000 pauses") {
    Moments moments(100);
    for (Count index = 0; index < 100'000; ++index) {
        const std::string cause = index == 31'337 ? "System.gc()" : "Allocation Failure";
        const Duration length = index == 777 ? 900ms : 1ms + index % 7 * 1ms;
        const Moments::Kind kind = index == 31'337 ? Moments::Kind::full : Moments::Kind::young;
        moments.add(kind, cause, {index * 1s, index * 1s + length}, Pause{.cause = cause}, length.count());
    }
    const auto& young = moments.groups().at(0).kept;
    const auto& full = moments.groups().at(1).kept;
    CHECK(young.size() + full.size() <= 100);
    CHECK(young.size() > 25);
    CHECK(std::ranges::max(young, {}, &Moments::Moment::weight).when == Span{777s, 777s + 900ms});
    CHECK(std::transform_reduce(young.begin(), young.end(), Count{0}, std::plus{},
                                [](const auto& moment) { return moment.events; }) == 99'999);
    CHECK(std::get<Pause>(full.at(0).event).cause == "System.gc()");
}

TEST_CASE("causes without end do not make moments grow without end") {
    Moments moments(100);
    for (Count index = 0; index < 10'000; ++index)
        moments.add(Moments::Kind::full, std::to_string(index), {index * 1s, index * 1s + 1ms}, Pause{}, 1);
    std::size_t kept = 0;
    for (const Moments::Group& group : moments.groups()) kept += group.kept.size();
    CHECK(kept <= 100);
}

TEST_CASE("the series of a month are bounded, and have the run's peaks and totals") {
    Series series;
    const Metrics metrics = simulate(scenario("8", "-Xmx512m -XX:+UseSerialGC", churn), {&series});
    REQUIRE(figure(metrics, "young_gcs") > 10'000);
    for (const Series::Column& column : series.columns()) CHECK(column.times.size() <= 4096);
    CHECK(peak_of(series, "heap_used") == figure(metrics, "heap_peak_used"));
    CHECK(peak_of(series, "metaspace_used") == figure(metrics, "metaspace_peak_used"));
    CHECK(peak_of(series, "metaspace_committed") == figure(metrics, "metaspace_peak_committed"));
    CHECK(peak_of(series, "classes") == figure(metrics, "classes_peak"));
    CHECK(peak_of(series, "classes_unloaded") == figure(metrics, "classes_unloaded"));
    CHECK(column_of(series, "high_water_mark").values.back() == figure(metrics, "high_water_mark"));
    CHECK(total_of(series, "gc_overhead") == near(figure(metrics, "pause_total_s"), 1e-6));
    CHECK(total_of(series, "iterations_per_s") == near(figure(metrics, "iterations"), 1e-6));
    Duration longest{};
    for (const Moments::Group& group : series.moments()) {
        if (group.kind > Moments::Kind::phase) continue;
        for (const Moments::Moment& moment : group.kept) longest = std::max(longest, moment.when.length());
    }
    CHECK(seconds(longest) == figure(metrics, "pause_max_s"));
}

TEST_CASE("a path from a root is kept for live loaders, and none for dead ones that await a collection") {
    for (const std::string keep : {"0", "\"forever\""}) {
        const std::string text = R"({"jvm": {"jdk": 8}, "duration": "100s", "classes": {"script": {"size": "2k"}},
            "activities": {"a": {"rate": "5/s", "steps": [{"define": "script", "loader": "new", "keep": )";
        Series series;
        simulate(ScenarioFile("test", text + keep + "}]}}}").scenario(), {&series});
        CHECK(std::ranges::count(series.moments(), Moments::Kind::held, &Moments::Group::kind) == (keep != "0"));
    }
}

TEST_CASE("blocked threads and latency show when they happen") {
    Series series;
    const Metrics metrics = simulate(ScenarioFile::open("log4j-production").scenario(), {&series});
    CHECK(peak_of(series, "threads_blocked_peak") == figure(metrics, "threads_blocked_peak"));
    CHECK(total_of(series, "threads_blocked") == near(figure(metrics, "loader_blocked_s"), 1e-6));
    const Series::Column p99 = column_of(series, "latency_p99_s");
    for (std::size_t index = 0; index < p99.times.size(); ++index) {
        // The burst of errors lasts from 180 s to 240 s.
        if (p99.times[index] < 170) CHECK(p99.values[index] < 0.5);
        if (p99.times[index] > 220 && p99.times[index] < 240) CHECK(p99.values[index] > 2);
    }
}

TEST_CASE("a steady load keeps rate times service time of threads running") {
    Series series;
    simulate(scenario("17", "", R"("duration": "100s", "activities": {"a": {"threads": 4, "rate": "200/s",
                                   "steps": [{"compute": "3ms"}]}})"),
             {&series});
    for (const double running : column_of(series, "threads_running").values) CHECK(running == near(0.6, 0.03));
    CHECK(peak_of(series, "latency_mean_s") == near(0.003, 0.01));
}

TEST_CASE("the finding names the trouble, and where to look") {
    const auto topic_of = [](const char* name) {
        return finding_of(simulate(ScenarioFile::open(name).scenario())).topic;
    };
    CHECK(topic_of("log4j-production") == Finding::Topic::threads);
    CHECK(topic_of("high-water-mark") == Finding::Topic::metaspace);
    const Finding leak = finding_of(simulate(scenario("17", "-Xmx64m", R"("duration": "1h", "activities": {"a": {
        "rate": "10/s", "steps": [{"allocate": "100k", "keep": "forever"}]}})")));
    CHECK(leak.text.starts_with("The JVM dies of OutOfMemoryError: Java heap space after "));
}

TEST_CASE("a comparison's finding says what helped, and does not credit what did not") {
    CHECK(comparison_of("log4j-production").ends_with("to 0 in “native” and “plain”."));
    CHECK(comparison_of("log4j-production", {"-XX:+PrintGC"}).starts_with("Nothing that was changed"));
    CHECK(comparison_of("high-water-mark", {"-XX:MaxMetaspaceSize=32m"})
              .starts_with("The JVM survives in “before”; it dies of OutOfMemoryError: Metaspace in “after”"));
}

}  // namespace jvmsim::testing
