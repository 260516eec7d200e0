#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace jvmsim {

/// The row of `table` that has this name.
template <class Table>
constexpr std::optional<std::size_t> row_named(const Table& table, std::string_view name) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (table[row].name == name) return row;
    }
    return std::nullopt;
}

/// A row's name, looked up while compiling: a misspelt name does not build, and a right one costs nothing.
template <const auto& table>
struct TableKey {
    consteval TableKey(const char* name) {
        while (table.at(row).name != name) ++row;
    }

    std::size_t row = 0;
};

}  // namespace jvmsim
