#include "study/verify/pause_log.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace jvmsim {
namespace {

struct Record {
    double uptime;
    std::string text;
    double pause;
};

void read_unified(re2::StringPiece log, std::vector<Record>& records) {
    static const RE2 line(R"((?m)^\[(\d+\.\d+)s\]\[\w+ *\]\[gc(?:,phases)? *\] GC\(\d+\) (.*)$)");
    static const RE2 pause(R"(Pause .* (\d+\.\d+)ms$)");
    static const RE2 named_cycle(R"(^(?:Garbage|Major) Collection \(Metadata.*->)");
    for (Record record{}; RE2::FindAndConsume(&log, line, &record.uptime, &record.text);) {
        double millis = 0;
        if (!RE2::PartialMatch(record.text, pause, &millis) && !RE2::PartialMatch(record.text, named_cycle)) continue;
        record.pause = millis / 1000;
        records.push_back(record);
    }
}

void read_classic(std::string log, std::vector<Record>& records) {
    // Concurrent threads write into the middle of a pause's record, even between its time stamp and its bracket.
    static const RE2 concurrent_phase(R"(\[(?:GC |CMS-)concurrent[^\]]*\](?: \[Times[^\]]*\] ?)?\n?)");
    static const RE2 pause(
        R"((?s)(\d+\.\d+): \[((?:Full GC|GC ?\(|GC (?:pause|remark|cleanup)).*?)(\d+\.\d+) secs\]\s*(?:\[Times|\n   \[))");
    RE2::GlobalReplace(&log, concurrent_phase, "");
    re2::StringPiece rest(log);
    for (Record record{}; RE2::FindAndConsume(&rest, pause, &record.uptime, &record.text, &record.pause);)
        records.push_back(record);
}

}  // namespace

std::vector<std::string> logging_flags(const JdkProfile& jdk, const std::string& file) {
    if (jdk.unified_logging) return {"-Xlog:gc*:file=" + file + ":uptime,level,tags:filecount=0"};
    return {"-Xloggc:" + file, "-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps", "-XX:+PrintGCCause"};
}

void count_pauses(std::string log, double start, Metrics& metrics) {
    std::vector<Record> records;
    RE2::GlobalReplace(&log, R"((\d),(\d))", R"(\1.\2)");
    log.starts_with('[') ? read_unified(log, records) : read_classic(std::move(log), records);
    std::erase_if(records, [&](const Record& record) { return record.uptime < start; });
    const auto count = [&](Metric metric, const RE2& pattern) {
        metrics.values[metric.row] = std::ranges::count_if(
            records, [&](const Record& record) { return RE2::PartialMatch(record.text, pattern); });
    };
    count("young_gcs", R"(Pause Young|GC pause|^GC[^\[]*[\d.: ]*\[(DefNew|ParNew|PSYoungGen))");
    count("full_gcs", R"(Pause Full|^Full GC|\[Tenured|\[CMS[:\d ])");
    count("concurrent_cycles", "initial-mark|Concurrent Start|Pause Initial Mark|Pause Mark Start|Pause Init Mark");
    count("metadata_gcs", "Metadata GC Threshold");
    double total = 0;
    double longest = 0;
    for (const Record& record : records) {
        total += record.pause;
        longest = std::max(longest, record.pause);
    }
    metrics.values[Metric("pause_total_s").row] = total;
    metrics.values[Metric("pause_max_s").row] = longest;
}

}  // namespace jvmsim
