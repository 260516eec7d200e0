#include "study/evidence/jstat.hpp"

#include <cmath>

#include "study/gclog/cursor.hpp"

namespace jvmsim::evidence {
namespace {

using gclog::Cursor;
using gclog::Record;
using Row = Jstat::Row;

struct Column {
    std::string_view name;
    double Row::* figure;
    double unit = 1024;
};

constexpr auto known_columns = std::to_array<Column>({
    {"Timestamp", &Row::time, 1},
    {"S0C", &Row::survivor_0},
    {"S1C", &Row::survivor_1},
    {"S0U", &Row::used_0},
    {"S1U", &Row::used_1},
    {"EC", &Row::eden_capacity},
    {"EU", &Row::eden},
    {"OC", &Row::old_capacity},
    {"OU", &Row::old},
    {"MC", &Row::metaspace_committed},
    {"MU", &Row::metaspace},
    {"PC", &Row::metaspace_committed},
    {"PU", &Row::metaspace},
    {"CCSU", &Row::class_space},
    {"YGC", &Row::scavenges, 1},
    {"YGCT", &Row::scavenge_time, 1},
    {"FGC", &Row::fulls, 1},
    {"FGCT", &Row::full_time, 1},
});

std::vector<std::string> words_of(std::string_view line) {
    std::vector<std::string> words;
    for (Cursor text{line}; !text.spaces().rest.empty(); text.rest.remove_prefix(words.back().size()))
        words.emplace_back(text.rest.substr(0, text.rest.find_first_of(" \t")));
    return words;
}

/// G1 has one survivor space, and only Parallel resizes its two apart.
CollectorKind collector_of(const std::vector<Row>& rows) {
    if (std::ranges::all_of(rows, [](const Row& row) { return row.survivor_0 == 0; })) return CollectorKind::g1;
    const bool adapts = std::ranges::any_of(rows, [](const Row& row) {
        return row.survivor_0 != row.survivor_1 || std::abs(row.eden_capacity / row.survivor_0 - 8) > 0.5;
    });
    return adapts ? CollectorKind::parallel : CollectorKind::serial;
}

/// Makes records of the collections between two rows.
class Teller {
public:
    Teller(gclog::RecordSink& sink, const Row& first, bool fulls_are_cycles)
        : sink_(sink),
          start_(first.time),
          fulls_are_cycles_(fulls_are_cycles),
          old_(first.old),
          young_(first.used_0 + first.used_1) {}

    void tell(const Row& from, const Row& to) {
        constexpr double most_between_rows = 2000;
        const double scavenges = std::min(to.scavenges - from.scavenges, most_between_rows);
        // CMS counts each of a cycle's two pauses as a full collection.
        const double fulls = std::min(to.fulls - from.fulls, most_between_rows);
        if (scavenges > 0 && fulls == 0 && to.old >= old_) promoted_ = (to.old - old_) / scavenges;
        const auto steps = static_cast<int>(scavenges + fulls);
        const int first_full = static_cast<int>(scavenges) / 2;
        for (int step = 0; step < steps; ++step) {
            Record record{.start = from_seconds(std::lerp(from.time, to.time, (step + 0.5) / steps) - start_)};
            const double before = young_ + old_;
            double eden = to.eden_capacity;
            if (step >= first_full && step < first_full + fulls) {
                record.kind = fulls_are_cycles_ ? Record::Kind::phase : Record::Kind::full;
                record.starts_cycle = fulls_are_cycles_ && static_cast<Count>(from.fulls + step - first_full) % 2 == 0;
                record.cause = cause::allocation;
                record.length = from_seconds((to.full_time - from.full_time) / fulls);
                eden = 0;
                old_ = std::max(to.old - promoted_ * (scavenges - first_full), to.old / 2);
            } else {
                record.length = from_seconds((to.scavenge_time - from.scavenge_time) / scavenges);
                record.young = {whole(young_ + eden), whole(to.used_0 + to.used_1), whole(eden + to.survivor_1)};
                young_ = to.used_0 + to.used_1;
                old_ += promoted_;
            }
            record.heap = {whole(before + eden), whole(young_ + old_),
                           whole(to.eden_capacity + to.survivor_1 + to.old_capacity)};
            if (step == steps - 1 && to.metaspace > 0) {
                record.metaspace = {whole(to.metaspace), whole(to.metaspace)};
                record.metaspace_committed = {whole(to.metaspace_committed), whole(to.metaspace_committed)};
            }
            sink_.on(record, allocated_ = std::min(allocated_ + whole(eden), unlimited));
        }
        if (steps > 0) old_ = to.old;
    }

private:
    gclog::RecordSink& sink_;
    double start_;
    bool fulls_are_cycles_;
    double old_;
    double young_;
    /// By one scavenge.
    double promoted_ = 0;
    Bytes allocated_ = 0;
};

}  // namespace

bool Jstat::read(std::string_view line) {
    if (line.find("S0C ") != std::string_view::npos && line.find(" OU ") != std::string_view::npos) {
        columns_ = words_of(line);
        return true;
    }
    if (columns_.empty() || !gclog::is_digit(Cursor{line}.spaces().peek())) return false;
    const std::vector<std::string> words = words_of(line);
    if (words.size() != columns_.size()) return false;
    // Without -t, rows are taken to be a second apart.
    Row row{};
    row.time = real(rows());
    for (std::size_t at = 0; at < words.size(); ++at) {
        const auto* const column = std::ranges::find(known_columns, columns_[at], &Column::name);
        if (column != known_columns.end())
            row.*column->figure = real(std::max<Count>(Cursor{words[at]}.decimal(), 0)) * 1e-9 * column->unit;
    }
    // Figures that fall are another JVM's.
    if (row.time < last_.time || row.scavenges < last_.scavenges || row.fulls < last_.fulls) rows_ = {};
    rows_.add(last_ = row);
    return true;
}

void Jstat::tell(gclog::RecordSink& sink, gclog::JvmFacts jvm) const {
    std::vector<Row> rows = rows_.samples();
    rows.push_back(last_);
    if (!jvm.collector) jvm.collector = collector_of(rows);
    const bool permgen = std::ranges::count(columns_, "PU") > 0;
    jvm.between_jdks(permgen ? 7 : 8, permgen ? 7 : 99);
    jvm.unified = std::ranges::count(columns_, "CGC") > 0;
    Teller teller(sink, rows.front(), jvm.collector == CollectorKind::cms && !jvm.unified);
    for (std::size_t at = 1; at < rows.size(); ++at) teller.tell(rows[at - 1], rows[at]);
    jvm.timed = true;
    jvm.span.to = from_seconds(last_.time - rows.front().time);
    sink.on_end(jvm);
}

}  // namespace jvmsim::evidence
