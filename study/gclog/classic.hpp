#pragma once

#include "study/gclog/asides.hpp"
#include "study/gclog/narrator.hpp"

namespace jvmsim::gclog {

/// The format of JDK 8 and before, in which a pause is a bracket that holds others and may span many lines:
///
///     1.2: [GC (cause) 1.2: [ParNew                     the pause, and a generation in it
///     - age   1: ...                                    other flags' text
///     : 9K->1K(9K), 0.1 secs]1.3: [CMS1.4: [CMS-concurrent-mark: 0.1/0.2 secs] [Times: ...]      another thread
///      (concurrent mode failure): 8K->2K(9K), 0.5 secs] 17K->2K(18K), 0.6 secs] [Times: ...]
///
/// Brackets do not balance: addresses, class names and the application have their own. So only those that HotSpot is
/// known to keep open outlast their line, and only " secs]" closes them.
class Classic {
public:
    explicit Classic(Narrator& narrator) : narrator_(narrator) {}

    /// False if the line is not understood.
    bool read(std::string_view line);
    /// Tells the pause that was waiting for more detail.
    void flush();
    /// Also gives up a pause that is still open.
    void end();

    [[nodiscard]] bool in_pause() const { return depth_ > 0; }
    /// Pauses that began and never ended.
    [[nodiscard]] Count cut_off() const { return cut_off_; }

private:
    enum class Bracket : std::uint8_t { pause, inner_pause, young, old, other };
    enum class Showing : std::uint8_t { nothing, before, after, exit };

    bool read_aside(Cursor text);
    void read_g1_detail(Cursor text);
    bool read_brackets(std::string_view line);
    /// Each of these returns where to read on.
    std::size_t open(std::string_view line, std::size_t at);
    std::size_t open_pause(std::string_view line, std::size_t at, Cursor text, bool full);
    std::size_t open_generation(std::string_view line, Cursor text, const Generation& generation);
    void close(std::string_view before);
    void read_times(Cursor text);
    void read_shenandoah(Cursor text, Stamp stamp);
    void push(Bracket bracket);
    void tell_scavenge_first();

    Narrator& narrator_;
    std::array<Bracket, 8> open_{};
    std::size_t depth_ = 0;
    /// Unknown brackets that are open on this line.
    Count passing_ = 0;
    bool understood_ = false;

    Record record_;
    Stamp start_;
    /// The pause is over, but G1's sizes and the CPU times come after it.
    bool waiting_ = false;
    /// A young collection that is only a part of the pause.
    bool scavenged_ = false;
    bool collected_old_ = false;
    Duration scavenge_length_{};
    Change heap_around_scavenge_;

    Showing showing_ = Showing::nothing;
    Picture before_;
    Picture after_;
    bool rotated_ = false;
    /// Without PrintGCDetails, CMS's two pauses look alike.
    bool marking_ = false;
    Count cut_off_ = 0;
};

}  // namespace jvmsim::gclog
