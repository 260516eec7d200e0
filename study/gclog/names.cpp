#include "study/gclog/names.hpp"

namespace jvmsim::gclog {
namespace {

using Kind = Record::Kind;

/// The usual ones first.
constexpr auto causes = std::to_array<std::string_view>({
    cause::allocation,
    cause::evacuation,
    cause::metadata,
    cause::humongous,
    cause::system_gc,
    cause::preventive,
    cause::permgen,
    logged_cause::gc_locker,
    cause::code_cache,
    logged_cause::code_cache_full,
    initial_mark,
    final_remark,
    "Ergonomics",
    "G1 Compaction Pause",
    "G1 Periodic Collection",
    "Last ditch collection",
    "Metadata GC Clear Soft References",
    "Diagnostic Command",
    "Heap Dump Initiated GC",
    "Heap Inspection Initiated GC",
    "JvmtiEnv ForceGarbageCollection",
    "Allocation Rate",
    "Allocation Stall",
    "Warmup",
    "Proactive",
    "Timer",
    "High Usage",
    "Tenured Generation Full",
    "CMS Generation Full",
    "CMS Concurrent Mark",
    "Old Generation Expanded On Last Scavenge",
    "Old Generation Too Full To Scavenge",
    "Allocation Profiler",
    "Update Allocation Context Stats",
    "Concurrent GC",
    "Upgrade To Full GC",
    "No GC",
    "Unknown GCCause",
});

struct PauseName {
    std::string_view name;
    Kind kind = Kind::phase;
    bool starts_cycle = false;
    std::optional<CollectorKind> only{};
};

constexpr auto pause_names = std::to_array<PauseName>({
    {"Young", Kind::young},
    {"Full", Kind::full},
    {"Remark"},
    {"Cleanup", Kind::phase, false, CollectorKind::g1},
    {"Mixed", Kind::mixed, false, CollectorKind::g1},
    {"Initial Mark", Kind::phase, true},
    {"Mark Start", Kind::phase, true, CollectorKind::zgc},
    {"Mark End", Kind::phase, false, CollectorKind::zgc},
    {"Relocate Start", Kind::phase, false, CollectorKind::zgc},
    {"Init Mark", Kind::phase, true, CollectorKind::shenandoah},
    {"Final Mark", Kind::phase, false, CollectorKind::shenandoah},
    {"Init Update Refs", Kind::phase, false, CollectorKind::shenandoah},
    {"Final Update Refs", Kind::phase, false, CollectorKind::shenandoah},
    {"Final Roots", Kind::phase, false, CollectorKind::shenandoah},
    {"Final Evac", Kind::phase, false, CollectorKind::shenandoah},
    {"Verify Final", Kind::phase, false, CollectorKind::shenandoah},
    {"Init Traversal", Kind::phase, true, CollectorKind::shenandoah},
    {"Final Traversal", Kind::phase, false, CollectorKind::shenandoah},
    {"Degenerated GC", Kind::phase, false, CollectorKind::shenandoah},
});

void qualify(std::string_view word, Record& record) {
    if (word == "Normal" || word == "young" || word == "Prepare Mixed" || word == "Concurrent End") return;
    if (word == "Mixed" || word == "mixed" || word == "partial") {
        record.kind = Kind::mixed;
    } else if (word == "Concurrent Start" || word == "initial-mark") {
        record.starts_cycle = true;
    } else if (word.starts_with("to-space") || word.starts_with("Evacuation Failure") || word == "promotion failed") {
        record.ran_out_of_space = true;
    } else if (record.cause.empty()) {
        const auto known = std::ranges::find(causes, word);
        record.cause = known != causes.end() ? *known : word == "System" ? cause::system_gc : logged_cause::unknown;
    }
}

}  // namespace

void read_qualifiers(Cursor& text, Record& record) {
    while (text.spaces().take("(")) {
        std::size_t end = text.rest.find(')');
        if (end == std::string_view::npos) return;
        if (text.rest.starts_with("System.gc())")) ++end;
        qualify(text.rest.substr(0, end), record);
        text.rest.remove_prefix(end + 1);
    }
}

bool read_pause_name(Cursor& text, Record& record, JvmFacts& jvm) {
    const auto found = std::ranges::find_if(pause_names, [&](const PauseName& each) { return text.take(each.name); });
    if (found == pause_names.end()) return false;
    record.kind = found->kind;
    record.starts_cycle = found->starts_cycle;
    if (found->only) jvm.collector = found->only;
    if (found->name == "Initial Mark" && text.spaces().peek() == '(') {
        // G1's name, on JDK 9 and 10, for the young pause that starts a cycle.
        record.kind = Kind::young;
        jvm.collector = CollectorKind::g1;
    } else if (found->name == "Initial Mark") {
        jvm.collector = CollectorKind::cms;
        record.cause = initial_mark;
    } else if (found->kind == Kind::phase) {
        record.cause = found->name == "Remark" && jvm.collector == CollectorKind::cms ? final_remark : found->name;
    }
    read_qualifiers(text, record);
    return true;
}

}  // namespace jvmsim::gclog
