#include "models/metaspace/class_layout.hpp"

#include <algorithm>
#include <numeric>

namespace jvmsim {
namespace {

constexpr Bytes word = 8;

void add_pieces(std::vector<Bytes>& blocks, Bytes total, Bytes largest) {
    for (Count pieces = divide_up(total, largest); pieces > 0; --pieces) {
        blocks.push_back(total / pieces);
        total -= blocks.back();
    }
}

}  // namespace

Bytes ClassLayout::metadata() const { return std::accumulate(blocks.begin(), blocks.end(), klass); }

ClassLayout layout_of(const ClassShape& shape, const Costs& costs) {
    ClassLayout layout{.klass = costs.bytes("klass_size"), .blocks = {}, .heap = costs.bytes("class_heap")};
    if (shape.size) {
        // A larger class adds only its vtable to class space: a word for each method of some 256 bytes.
        layout.klass = std::min(layout.klass + word * (*shape.size / 256), *shape.size);
        add_pieces(layout.blocks, *shape.size - layout.klass, 256);
        return layout;
    }
    layout.klass += word * shape.methods;
    layout.heap += whole(costs["constant_heap"] * real(shape.constants));
    const Bytes pool = 24 * word + word * (shape.methods + shape.fields + 2 * shape.constants);
    const Bytes method = std::max<Bytes>(costs.bytes("method_size") - word, 2);
    const Bytes code = align_up(std::max<Bytes>(shape.code, 2), word);
    const Bytes rest = whole(costs["class_size"] + costs["field_size"] * real(shape.fields) +
                             (costs["method_size"] - real(method)) * real(shape.methods) +
                             costs["constant_size"] * real(shape.constants)) -
                       pool;
    layout.blocks.push_back(pool);
    for (Count i = 0; i < shape.methods; ++i) {
        layout.blocks.push_back(code + method / 2);
        layout.blocks.push_back(method - method / 2);
    }
    add_pieces(layout.blocks, std::max<Bytes>(rest, 0), std::max(pool / 8, 16 * word));
    return layout;
}

ClassLayout accessor_layout(const Costs& costs, bool lambda_form) {
    if (lambda_form) {
        ClassLayout layout{.klass = costs.bytes("klass_size"), .blocks = {}, .heap = costs.bytes("lambda_form_heap")};
        add_pieces(layout.blocks, costs.bytes("lambda_form_size"), 128);
        return layout;
    }
    // An accessor's constant pool names every boxing class, and is too large for a reflection loader's first chunk.
    constexpr Bytes pool = 1136;
    ClassLayout layout{costs.bytes("klass_size") + 4 * word, {pool}, costs.bytes("accessor_heap")};
    add_pieces(layout.blocks, std::max<Bytes>(costs.bytes("accessor_size") - pool, 0), 256);
    return layout;
}

}  // namespace jvmsim
