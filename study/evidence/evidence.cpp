#include "study/evidence/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/bad_input.hpp"

namespace jvmsim::evidence {
namespace {

/// Offers each line to each reader, and notes which took any.
class Sorter {
public:
    explicit Sorter(Evidence& evidence) : evidence_(evidence) {}

    std::set<std::string_view>& kinds_of(const std::string& file) {
        if (current_ != nullptr && current_->name == file) return current_->kinds;
        end_file();
        current_ = &*std::ranges::find(evidence_.files, file, &Evidence::File::name);
        return current_->kinds;
    }

    void read(const Input& file, std::string_view line) {
        std::set<std::string_view>& kinds = kinds_of(file.name());
        const std::string_view command = evidence_.jcmd.read(line);
        const std::string_view kind = evidence_.dumps.read(line)         ? "thread dumps"
                                      : !command.empty()                 ? command
                                      : evidence_.jstat.read(line)       ? "jstat"
                                      : evidence_.application.read(line) ? "stack traces"
                                                                         : "";
        if (!kind.empty() && kind != last_kind_) kinds.insert(last_kind_ = kind);
    }

    void end_file() {
        evidence_.dumps.end_file();
        evidence_.application.end_file();
        last_kind_ = "";
    }

private:
    Evidence& evidence_;
    Evidence::File* current_ = nullptr;
    std::string_view last_kind_;
};

bool is_other_evidence(const Input& input) {
    return !looks_like_gc_log(input) &&
           std::ranges::any_of(std::array{"Full thread dump", "S0C ", "ChunkSz", "Total Usage", "java.cls.", "\tat "},
                               [&](std::string_view sign) { return contains(input.head(), sign); });
}

}  // namespace

Evidence read_evidence(std::vector<Input> inputs, gclog::RecordSink& records) {
    Evidence evidence;
    std::vector<std::string> complaints;
    for (const Input& input : inputs) {
        evidence.files.push_back({input.name(), {}});
        complaints.push_back(input.head().empty() && inputs.size() > 1 ? "" : why_no_gc_log(input));
    }
    Sorter sorter(evidence);
    std::vector<Input> logs;
    for (Input& input : inputs) {
        if (input.head().starts_with("PK\3\4")) {
            evidence.class_path.read_archive(input.name());
            sorter.kinds_of(input.name()).insert("archive");
        } else if (is_other_evidence(input)) {
            Lines lines(input);
            for (std::string_view line; lines.next(line);) sorter.read(input, line);
        } else if (!looks_like_gc_log(input) && evidence.class_path.read_configuration(input.head())) {
            sorter.kinds_of(input.name()).insert("log4j2 configuration");
        } else {
            logs.push_back(std::move(input));
        }
    }
    evidence.log = read_gc_log(std::move(logs), {.records = &records, .other_lines = [&](const Input& file, auto line) {
                                                     sorter.read(file, line);
                                                 }});
    for (const std::string& file : evidence.log.files) sorter.kinds_of(file).insert("GC log");
    sorter.end_file();
    for (std::size_t at = 0; at < complaints.size(); ++at) {
        const Evidence::File& file = evidence.files[at];
        // A lib folder has its licences and notes.
        if (!file.kinds.empty() || complaints[at].empty() || evidence.class_path.jars > 1) continue;
        throw BadInput(
            fmt::format("{}: is no GC log, thread dump, log with stack traces, archive, or output of "
                        "jstat -gc or jcmd: {}",
                        file.name, complaints[at]));
    }
    return evidence;
}

}  // namespace jvmsim::evidence
