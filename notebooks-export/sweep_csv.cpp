#include "notebooks-export/sweep_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>

#include "notebooks-export/csv.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

/// All but the axes: point, outcome, the metrics, refusal and sweep.
constexpr std::size_t fixed_columns = metric_table.size() + 4;
constexpr std::size_t longest_line = 1U << 16U;

Row header_of(const std::vector<Axis>& axes) {
    Row cells{"point"};
    for (const Axis& axis : axes) cells.push_back(axis.name);
    cells.emplace_back("outcome");
    for (const MetricSpec& metric : metric_table) cells.emplace_back(metric.name);
    cells.insert(cells.end(), {"refusal", "sweep"});
    return cells;
}

/// The inverse of `csv_line`.
Row cells_in(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.ends_with('\r')) line.remove_suffix(1);
    Row cells(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"' && !(quoted && line.substr(at).starts_with("\"\""))) {
            quoted = !quoted;
        } else if (line[at] == ',' && !quoted) {
            cells.emplace_back();
        } else {
            cells.back() += line[at];
            at += line[at] == '"' ? 1U : 0U;
        }
    }
    for (std::string& cell : cells) {
        if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.erase(0, 1);
    }
    return cells;
}

template <class Number>
Number number_in(std::string_view cell) {
    Number number{};
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
    if (error != std::errc{} || end != cell.data() + cell.size() || !std::isfinite(static_cast<double>(number)) ||
        cell[0] == '-')
        throw BadInput(fmt::format("\"{:.30}\" is not a number as sweep writes it", cell));
    return number;
}

bool is_cut_short(const Row& cells, const SweepLayout& layout) {
    return cells.size() < layout.axes.size() + fixed_columns ||
           (cells.back() != layout.id && layout.id.starts_with(cells.back()));
}

/// All of a row but its positions.
SweepRow row_in(const Row& cells) {
    SweepRow row{number_in<std::size_t>(cells[0]) - 1, {}, {}, cells.end()[-2]};
    auto cell = cells.end() - fixed_columns + 1;
    const auto* const outcome = std::ranges::find(outcome_names, *cell);
    if (outcome == outcome_names.end()) throw BadInput(fmt::format("\"{:.30}\" is not an outcome", *cell));
    row.metrics.outcome = static_cast<Outcome>(outcome - outcome_names.begin());
    for (std::optional<double>& value : row.metrics.values) {
        if (!(++cell)->empty()) value = number_in<double>(*cell);
    }
    return row;
}

}  // namespace

std::string csv_header_of(const SweepLayout& layout) { return csv_line(header_of(layout.axes)); }

std::string csv_line_of(const SweepLayout& layout, const SweepRow& row) {
    Row cells{std::to_string(row.point + 1)};
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis)
        cells.push_back(layout.axes[axis].values[row.positions[axis]].plain);
    cells.emplace_back(name_of(row.metrics.outcome));
    for (const std::optional<double>& value : row.metrics.values)
        cells.push_back(value ? fmt::format("{}", *value) : "");
    std::ranges::replace(cells.emplace_back(row.refusal), '\n', ' ');
    cells.push_back(layout.id);
    return csv_line(cells);
}

SweepFiles::SweepFiles(std::vector<std::string> paths, std::optional<SweepLayout> layout)
    : paths_(std::move(paths)), layout_given_(layout.has_value()), layout_(std::move(layout).value_or(SweepLayout{})) {
    for (const Axis& axis : layout_.axes) {
        auto& positions = positions_.emplace_back();
        for (const Axis::Value& value : axis.values) positions.emplace(value.plain, positions.size());
    }
    for (std::uint32_t file = 1; file <= paths_.size(); ++file) scan(file);
    if (!layout_given_) order_values();
}

void SweepFiles::scan(std::uint32_t file) {
    const std::string& path = paths_[file - 1];
    std::ifstream lines;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (!error) lines.open(path, std::ios::binary);
    if (!lines.is_open())
        throw BadInput(fmt::format("{}: {}", path, error ? error.message() : std::generic_category().message(errno)));
    if (size > std::numeric_limits<std::uint32_t>::max()) throw BadInput(path + ": it is larger than any sweep's rows");
    whole_bytes_ = 0;
    std::string buffer(longest_line, '\0');
    for (std::size_t offset = 0, number = 1; offset < size; ++number) {
        lines.getline(buffer.data(), std::ssize(buffer));
        const auto taken = static_cast<std::size_t>(lines.gcount());
        const std::string_view line(buffer.data(), lines.good() ? taken - 1 : taken);
        const Place place{file, static_cast<std::uint32_t>(offset)};
        offset += taken;
        try {
            if (lines.fail()) throw BadInput("this is not the CSV that sweep writes");
            const Row cells = cells_in(line);
            if (std::ranges::all_of(cells, &std::string::empty)) continue;
            if (whole_bytes_ == 0 || cells[0] == "point") {
                take_header(cells);
            } else if (lines.eof() && is_cut_short(cells, layout_)) {
                break;
            } else {
                take_row(cells, place);
            }
        } catch (const BadInput& cause) {
            throw BadInput(fmt::format("{}:{}: {}", path, number, cause.what()));
        }
        whole_bytes_ = place.offset + line.size();
    }
}

void SweepFiles::take_header(const Row& cells) {
    if (cells[0] != "point" || cells.back() != "sweep")
        throw BadInput("this is not the CSV that sweep writes, with commas between columns from `point` to `sweep`");
    if (layout_.axes.empty()) {
        for (std::size_t column = 1; column + fixed_columns <= cells.size() && column <= Sweep::most_axes; ++column)
            layout_.axes.push_back(Axis::named(cells[column]));
        positions_.resize(layout_.axes.size());
    }
    if (layout_.axes.empty() || cells != header_of(layout_.axes))
        throw BadInput("these are the columns of another sweep, or of another version of jvmsim");
}

void SweepFiles::take_row(const Row& cells, Place place) {
    if (cells.size() != layout_.axes.size() + fixed_columns)
        throw BadInput(fmt::format("the row has {} cells, not {}", cells.size(), layout_.axes.size() + fixed_columns));
    if (layout_.id.empty()) {
        layout_.id = cells.back();
        layout_.points = number_in<std::size_t>(layout_.id.substr(layout_.id.find('-') + 1));
        if (layout_.points > Sweep::most_points) throw BadInput("no sweep has so many points");
    }
    if (cells.back() != layout_.id)
        throw BadInput("this row is of another sweep: the scenario, an option or an axis differs");
    const std::size_t point = row_in(cells).point;
    if (point >= layout_.points) throw BadInput(fmt::format("the sweep has no point {}", cells[0]));
    for (std::size_t axis = 0; axis < positions_.size(); ++axis) {
        const auto [found, is_new] = positions_[axis].try_emplace(cells[axis + 1], point);
        if (layout_given_ && is_new) throw BadInput(fmt::format("\"{:.30}\" is no value of this sweep", found->first));
        if (!layout_given_) found->second = std::min(found->second, point);
    }
    if (has(point)) {
        if (cells_at(places_[point]) == cells) return;
        throw BadInput(fmt::format("point {} has other figures in {}", cells[0], paths_[places_[point].file - 1]));
    }
    places_.resize(layout_.points);
    places_[point] = place;
    ++size_;
}

/// In a grid, values first appear in the order in which they were given.
void SweepFiles::order_values() {
    for (std::size_t index = 0; index < positions_.size(); ++index) {
        Axis& axis = layout_.axes[index];
        std::map<std::size_t, std::string> by_first_point;
        for (const auto& [plain, point] : positions_[index]) by_first_point.emplace(point, plain);
        for (const auto& [point, plain] : by_first_point) {
            positions_[index][plain] = axis.values.size();
            try {
                axis.values.push_back(axis.value_of(plain));
            } catch (const BadInput&) {
                // A parameter may have the name of a flag or of another axis.
                axis.values.push_back(Axis{axis.name}.value_of(plain));
            }
            axis.values.back().plain = plain;
        }
    }
}

Row SweepFiles::cells_at(Place place) {
    if (open_file_ != place.file) {
        open_.close();
        open_.open(paths_[place.file - 1], std::ios::binary);
        open_file_ = place.file;
    }
    open_.clear();
    std::string line;
    std::getline(open_.seekg(place.offset), line);
    Row cells = cells_in(line);
    if (cells.back() != layout_.id) throw BadInput(paths_[place.file - 1] + ": it changed while it was being read");
    return cells;
}

SweepRow SweepFiles::read(std::size_t point) {
    const Row cells = cells_at(places_.at(point));
    SweepRow row = row_in(cells);
    for (std::size_t axis = 0; axis < positions_.size(); ++axis)
        row.positions.push_back(positions_[axis].at(cells[axis + 1]));
    return row;
}

}  // namespace jvmsim
