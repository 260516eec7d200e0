#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "notebooks-export/table.hpp"
#include "study/sweep/sweep.hpp"

namespace jvmsim {

// A sweep as CSV: `point` from 1, the axes, `outcome`, the metrics, `refusal` and `sweep`. The last is the sweep's id.
// It lets a rerun or a merge know whose rows these are, and shows that a line was written to its end.

std::string csv_header_of(const SweepLayout& layout);
std::string csv_line_of(const SweepLayout& layout, const SweepRow& row);

/// The rows of one sweep in CSV files, in any order. Only their places are held: 8 bytes for each point.
class SweepFiles {
public:
    /// Without a layout, it is taken from the rows. Throws BadInput if a file holds anything else than such rows.
    explicit SweepFiles(std::vector<std::string> paths, std::optional<SweepLayout> layout = {});

    [[nodiscard]] const SweepLayout& layout() const { return layout_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool has(std::size_t point) const { return point < places_.size() && places_[point].file != 0; }
    [[nodiscard]] SweepRow read(std::size_t point);

    /// Where the last file's last whole row ends, without its line end. What follows was cut short by a kill.
    [[nodiscard]] std::size_t whole_bytes() const { return whole_bytes_; }

private:
    struct Place {
        /// From 1; 0 if there is no such row.
        std::uint32_t file = 0;
        std::uint32_t offset = 0;
    };

    void scan(std::uint32_t file);
    void take_header(const Row& cells);
    void take_row(const Row& cells, Place place);
    void order_values();
    [[nodiscard]] Row cells_at(Place place);

    std::vector<std::string> paths_;
    bool layout_given_;
    SweepLayout layout_;
    std::vector<Place> places_;
    /// For each axis, each value's position. While the layout is being found, the first point that has the value.
    std::vector<std::map<std::string, std::size_t>> positions_;
    std::size_t size_ = 0;
    std::size_t whole_bytes_ = 0;
    std::ifstream open_;
    std::uint32_t open_file_ = 0;
};

}  // namespace jvmsim
