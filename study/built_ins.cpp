#include "study/built_ins.hpp"

#include <fmt/format.h>

#include <array>

namespace jvmsim {
namespace {

constexpr auto files = std::to_array<BuiltIn>({
#include "embedded/scenarios.inc"
});

constexpr auto replay = std::to_array<BuiltIn>({
#include "embedded/replay.inc"
});

}  // namespace

std::span<const BuiltIn> built_ins() { return files; }

std::span<const BuiltIn> replay_sources() { return replay; }

const BuiltIn* find_built_in(std::string_view name) {
    if (name.ends_with(".json")) name.remove_suffix(5);
    for (const BuiltIn& file : files) {
        if (name == file.name || name == fmt::format("{}/{}", file.folder, file.name)) return &file;
    }
    return nullptr;
}

}  // namespace jvmsim
