#include "study/inspect.hpp"

#include <fmt/format.h>

#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// The header gives sizes in bytes.
std::optional<Bytes> size_in_header(const gclog::JvmFacts& jvm, const std::string& flag) {
    const std::size_t at = jvm.flags.find("-XX:" + flag + "=");
    const Bytes size = at == std::string::npos ? 0 : std::strtoll(&jvm.flags[jvm.flags.find('=', at) + 1], nullptr, 10);
    return size > 0 && size < unlimited ? std::optional(size) : std::nullopt;
}

}  // namespace

Inspection inspect(std::vector<Input> inputs, std::vector<Observer*> observers) {
    Story story;
    Diagnosis diagnosis;
    observers.insert(observers.end(), {&story, &diagnosis});
    GcLog log = read_gc_log(std::move(inputs), {.observers = std::move(observers)});
    const gclog::JvmFacts& jvm = log.jvm;
    std::optional<Bytes> heap_limit = size_in_header(jvm, "MaxHeapSize");
    if (jvm.most_young > 0 && jvm.most_old > 0) heap_limit = jvm.most_young + jvm.most_old;
    if (jvm.most_heap > 0) heap_limit = jvm.most_heap;
    const std::optional<Bytes> metaspace_limit = size_in_header(jvm, "MaxMetaspaceSize");
    std::vector<Diagnosis::Finding> findings = diagnosis.findings(heap_limit, metaspace_limit);
    // Without times there are no rates.
    if (!jvm.timed) std::erase_if(findings, [](const auto& finding) { return finding.name.ends_with("_leak"); });
    return {std::move(log), story.lines(jvm.timed), std::move(findings), heap_limit, metaspace_limit};
}

std::vector<std::string> remarks_about(const GcLog& log) {
    const gclog::JvmFacts& jvm = log.jvm;
    std::vector<std::string> remarks;
    const auto lacks = [&](std::string_view what, std::string_view classic, std::string_view unified) {
        remarks.push_back(fmt::format("The log does not tell {}; {} would.", what, jvm.unified ? unified : classic));
    };
    if (log.starts > 1) {
        remarks.push_back(
            fmt::format("The JVM starts {} times. The figures cover all, with the times between left out.",
                        format_count(log.starts)));
    }
    if (jvm.first_uptime > 0ns)
        remarks.push_back(fmt::format("The log begins {} after the JVM's start. Times count from there.",
                                      format_time(jvm.first_uptime)));
    if (log.cut_off_pauses > 0)
        remarks.push_back(format_count(log.cut_off_pauses, "pause is", "pauses are") + " cut off, and not counted.");
    if (log.pauses == 0) return remarks;
    if (!log.pauses) lacks("the pauses", "-XX:+PrintGCDetails", "-Xlog:gc*");
    if (!log.metrics["elapsed_s"]) lacks("when anything happened", "-XX:+PrintGCTimeStamps", "the uptime decorator");
    if (!log.metrics["metadata_gcs"] && log.pauses)
        lacks("what caused each collection", "-XX:+PrintGCCause", "-Xlog:gc");
    if (!log.metrics["metaspace_peak_used"]) lacks("the size of class metadata", "-XX:+PrintHeapAtGC", "-Xlog:gc*");
    return remarks;
}

}  // namespace jvmsim
