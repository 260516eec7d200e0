#pragma once

#include "study/gclog/asides.hpp"
#include "study/gclog/narrator.hpp"

namespace jvmsim::gclog {

/// The format of JDK 9 and later: any decorators or none, then a message. A collection's lines share its number, and
/// the one with its length comes last.
///
///     [1.2s][info][gc,heap] GC(7) Eden regions: 9->0(7)
///     [1.2s][info][gc     ] GC(7) Pause Young (Normal) (G1 Evacuation Pause) 9M->3M(192M) 3.051ms
class Unified {
public:
    explicit Unified(Narrator& narrator) : narrator_(narrator) {}

    /// False if the line is not understood.
    bool read(std::string_view line);
    /// Tells the pauses that were waiting to see whether another encloses them.
    void flush();

private:
    struct Held {
        Record record;
        Stamp start;
    };

    bool read_collection(Cursor text);
    bool read_pause(Cursor text);
    void read_sizes(Cursor text);
    void read_metaspace(Cursor text);
    void read_cycle_end(Cursor text);
    bool read_other(Cursor text);
    void begin_jvm(Cursor name);
    /// The details gathered so far, for a record that ends now.
    Record take_details();
    void add(Record& record);
    void tell(Record& record, Stamp start);
    [[nodiscard]] Stamp start_of(Duration length) const;

    Narrator& narrator_;
    /// Of the line that is being read.
    std::string_view decorators_;
    Count id_ = untold;

    Record details_;
    Count last_id_ = untold;
    std::vector<Held> held_;
    Picture picture_;
    bool exiting_ = false;
    /// A line of this format has been seen.
    bool sure_ = false;
};

}  // namespace jvmsim::gclog
