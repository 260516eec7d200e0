#pragma once

#include <vector>

#include "models/costs.hpp"
#include "models/scenario.hpp"

namespace jvmsim {

/// What loading one class allocates. Sizes of the single blocks matter: one that does not fit ends a chunk.
struct ClassLayout {
    /// The class structure with its vtable, in class space.
    Bytes klass = 0;
    /// The constant pool, methods and the rest, in the order they are allocated.
    std::vector<Bytes> blocks;
    /// The mirror and resolved references, on the heap.
    Bytes heap = 0;

    [[nodiscard]] Bytes metadata() const;
};

ClassLayout layout_of(const ClassShape& shape, const Costs& costs);

/// A GeneratedMethodAccessor or, where reflection uses method handles, a customised LambdaForm.
ClassLayout accessor_layout(const Costs& costs, bool lambda_form);

}  // namespace jvmsim
