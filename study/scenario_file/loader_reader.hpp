#pragma once

#include <array>

#include "study/scenario_file/node.hpp"

namespace jvmsim {

/// What a `define` step may give as its loader instead of a name.
inline constexpr std::array<std::pair<std::string_view, Define::Into>, 4> loader_words{
    {{"new", Define::Into::new_loader},
     {"anonymous", Define::Into::anonymous},
     {"hidden", Define::Into::anonymous},
     {"lambda", Define::Into::lambda}}};

/// `app` first. A loader comes after its parent.
std::vector<LoaderSpec> read_loaders(const Node& root);

}  // namespace jvmsim
