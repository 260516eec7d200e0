#pragma once

#include <stdexcept>

namespace jvmsim {

/// Something that the user gave cannot be used. The message says where, why, and what would be right.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace jvmsim
