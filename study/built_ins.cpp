#include "study/built_ins.hpp"

#include <array>
#include <string>

namespace jvmsim {
namespace {

constexpr auto files = std::to_array<BuiltIn>({
#include "embedded/scenarios.inc"
});

}  // namespace

std::span<const BuiltIn> built_ins() { return files; }

const BuiltIn* find_built_in(std::string_view name) {
    if (name.ends_with(".json")) name.remove_suffix(5);
    for (const BuiltIn& file : files) {
        if (name == file.name || name == std::string(file.folder) + "/" + std::string(file.name)) return &file;
    }
    return nullptr;
}

}  // namespace jvmsim
