#include "models/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>
#include <utility>

namespace jvmsim {
namespace {

bool alike(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::size_t best = std::min({row[i] + 1, row[i + 1] + 1, diagonal + (alike(letter, to[i]) ? 0 : 1)});
            diagonal = std::exchange(row[i + 1], best);
        }
    }
    return row.back();
}

}  // namespace

std::string nearest_spelling(std::string_view typed, const std::vector<std::string>& valid) {
    typed = typed.substr(0, 100);
    std::string nearest;
    std::size_t least = std::max<std::size_t>(typed.size() * 2 / 5, 2) + 1;
    for (const std::string& word : valid) {
        if (word.size() + least <= typed.size() || typed.size() + least <= word.size()) continue;
        const std::size_t distance = edit_distance(typed, word);
        if (distance < least) {
            least = distance;
            nearest = word;
        }
    }
    return nearest;
}

std::string spelling_hint(std::string_view typed, const std::vector<std::string>& valid) {
    constexpr std::size_t most_listed = 32;
    if (valid.empty()) return "there are none";
    const std::string nearest = nearest_spelling(typed, valid);
    if (!nearest.empty()) return fmt::format("did you mean \"{}\"?", nearest);
    return fmt::format("choose from {}{}", fmt::join(std::span(valid).first(std::min(valid.size(), most_listed)), ", "),
                       valid.size() > most_listed ? ", ..." : "");
}

}  // namespace jvmsim
