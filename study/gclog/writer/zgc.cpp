#include <array>

#include "study/gclog/writer/unified.hpp"

namespace jvmsim::gclog::writer {
namespace {

class Zgc final : public UnifiedLog {
public:
    using UnifiedLog::UnifiedLog;

private:
    /// At Mark Start, Mark End, Relocate Start and Relocate End.
    using Columns = std::array<Bytes, 4>;

    void begin() override {
        at(0ns, no_id);
        line("gc,init", "Initializing The Z Garbage Collector");
        machine_lines();
        if (wording().detailed) capacity_lines("");
        line("gc", "Using The Z Garbage Collector");
    }

    [[nodiscard]] std::string share(Bytes size) const {
        return fmt::format("({}%)", whole(100 * ratio(size, most_) + 0.5));
    }
    [[nodiscard]] std::string with_share(Bytes size) const { return fmt::format("{}M{}", size / mib, share(size)); }

    void begin_collection(Duration time, const Pause& pause) {
        // Before a thorough major collection, a young cycle promotes everything. Both have one number.
        const bool promotes_all = generational_ && pause.minor && pause.clears_soft_references;
        const bool major = !pause.minor || promotes_all;
        prefix_ = !generational_ ? "" : major ? "Y: " : "y: ";
        young_name_ = promotes_all        ? "Young Generation (Promote All)"
                      : cycle_id != no_id ? "Young Generation (Collect Roots)"
                                          : "Young Generation";
        young_start_ = time;
        if (cycle_id == no_id) {
            name_ = fmt::format("{} Collection ({})",
                                !generational_ ? "Garbage"
                                : major        ? "Major"
                                               : "Minor",
                                pause.trigger);
            start_ = time;
            used_at_start_ = pause.before.used();
            at(time, cycle_id = next_id++);
            line(generational_ ? "gc" : "gc,start", "{}", name_);
        }
        at(time, cycle_id);
        if (generational_) line("gc,phases", "{}{}", prefix_, young_name_);
    }

    void pause(Span when, const Pause& pause) override {
        static constexpr std::array<std::string_view, 3> pauses{"Mark Start", "Mark End", "Relocate Start"};
        const std::size_t column = pause.starts_cycle ? 0 : pause.cause == "Mark End" ? 1 : 2;
        if (pause.starts_cycle) {
            begin_collection(when.from, pause);
        } else {
            at(when.from, cycle_id);
            line("gc,phases", "{}Concurrent {} {}ms", prefix_, column == 1 ? "Mark" : "Select Relocation Set",
                 in_millis(when.from - phase_start));
        }
        at(when.to, cycle_id);
        line("gc,phases", "{}Pause {}{} {}ms", prefix_, pauses[column],
             generational_ && column == 0 && !pause.minor ? " (Major)" : "", in_millis(when.length()));
        heap_[column] = pause.before;
        phase_start = when.to;
    }

    void cycle_ended(Duration time, const CycleEnded& cycle) override {
        heap_.back() = cycle.heap;
        at(time, cycle_id);
        line("gc,phases", "{}Concurrent Relocate {}ms", prefix_, in_millis(time - phase_start));
        const std::string capacity = wording().detailed ? "" : fmt::format("{}M capacity, ", metaspace.committed / mib);
        line("gc,metaspace", "{}Metaspace: {}M used, {}{}M committed, {}M reserved", prefix_, metaspace.used / mib,
             capacity, metaspace.committed / mib, metaspace.reserved / mib);
        statistics();
        const std::string used = with_share(cycle.heap.used());
        if (generational_)
            line("gc,phases", "{}{} {}->{} {}s", prefix_, young_name_, with_share(heap_[0].used()), used,
                 in_seconds(time - young_start_, 3));
        if (cycle.cause.empty()) return;
        line("gc", "{} {}->{}{}", name_, with_share(used_at_start_), used,
             generational_ ? fmt::format(" {}s", in_seconds(time - start_, 3)) : "");
        cycle_id = no_id;
    }

    /// The first `untold` columns get a dash. With `range`, the row ends in its high and its low.
    void row(std::string_view name, const Columns& sizes, std::size_t untold, bool range) {
        std::string text = fmt::format("{}{:>9}:", prefix_, name);
        const auto add = [&](Bytes size) { text += fmt::format("{:>8}M {:<9}", size / mib, share(size)); };
        const auto dash = [&] { text += "         -         "; };
        for (std::size_t column = 0; column < sizes.size(); ++column) column < untold ? dash() : add(sizes[column]);
        if (range) {
            add(std::ranges::max(sizes));
            add(std::ranges::min(sizes));
        } else if (!generational_) {
            dash();
            dash();
        }
        line("gc,heap", "{}", text);
    }

    void statistics() {
        const auto each = [&](auto size) {
            return Columns{size(heap_[0]), size(heap_[1]), size(heap_[2]), size(heap_[3])};
        };
        static constexpr std::string_view columns =
            "               Mark Start          Mark End        Relocate Start      Relocate End";
        if (generational_) line("gc,heap", "{}Heap Statistics:", prefix_);
        line("gc,heap", "{}{}           High               Low", prefix_, columns);
        const Columns used = each([](const HeapUsage& heap) { return heap.used(); });
        row("Capacity", each([](const HeapUsage& heap) { return heap.committed; }), 0, true);
        row("Free", each([&](const HeapUsage& heap) { return most_ - heap.used(); }), 0, true);
        row("Used", used, 0, true);
        if (generational_) {
            line("gc,heap", "{}Young Generation Statistics:", prefix_);
            line("gc,heap", "{}{}", prefix_, columns);
            row("Used", each([](const HeapUsage& heap) { return heap.young; }), 0, false);
        }
        // What a cycle frees is what was dead when it began. A minor one takes no account of old.
        const Bytes garbage = std::max<Bytes>(used[2] - used[3], 0);
        const Bytes live = std::max<Bytes>((prefix_ == "y: " ? heap_[0].young : used[0]) - garbage, 0);
        row("Live", {0, live, live, live}, 1, false);
        row("Allocated", {0, used[1] - used[0], used[2] - used[0], used[2] - used[0]}, 1, false);
        row("Garbage", {0, garbage, garbage, 0}, 1, false);
        row("Reclaimed", {0, 0, 0, garbage}, 2, false);
    }

    void stall(Span when) override {
        at(when.to, no_id);
        line("gc", "Allocation Stall (main) {}ms", in_millis(when.length()));
    }

    void end(Duration time, Outcome outcome, const std::vector<std::string>& heap) override {
        at(time, no_id);
        if (outcome == Outcome::oom_heap) line("gc", "Out Of Memory (main)");
        UnifiedLog::end(time, outcome, heap);
    }

    const bool generational_ = jvm.flags.on("ZGenerational");
    const Bytes most_ = jvm.flags.integer("MaxHeapSize");
    std::string name_;
    std::string_view prefix_;
    std::string_view young_name_;
    Duration start_{};
    Duration young_start_{};
    Bytes used_at_start_ = 0;
    std::array<HeapUsage, 4> heap_{};
};

}  // namespace

std::unique_ptr<Log> unified_zgc(const Scenario& scenario, std::ostream& out) {
    return std::make_unique<Zgc>(scenario, out);
}

}  // namespace jvmsim::gclog::writer
