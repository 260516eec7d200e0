#pragma once

#include <span>
#include <string_view>

namespace jvmsim {

/// A file that is built into the program.
struct BuiltIn {
    std::string_view folder;
    std::string_view name;
    std::string_view text;
};

/// Those of scenarios/.
std::span<const BuiltIn> built_ins();
/// The Java program that `verify` runs.
std::span<const BuiltIn> replay_sources();

/// By "name" or "folder/name", with or without ".json". Null if there is none.
const BuiltIn* find_built_in(std::string_view name);

}  // namespace jvmsim
