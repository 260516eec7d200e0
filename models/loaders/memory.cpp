#include "models/loaders/memory.hpp"

namespace jvmsim {

Bytes Memory::allocate_some(SourceId source, Bytes size) {
    if (failed()) return 0;
    const Bytes object_size = lifetimes.object_size(source);
    Bytes room = collector->room(object_size);
    if (room < std::min(size, object_size)) {
        if (vm.timeline.over()) return 0;
        error = collector->make_room(object_size);
        if (failed()) return 0;
        room = std::max(collector->room(object_size), object_size);
    }
    const Bytes placed = size <= room ? size : align_down(room, object_size);
    collector->place(lifetimes.make(source, placed), object_size);
    allocated += placed;
    return placed;
}

bool Memory::allocate_up_to(SourceId source, Bytes total) {
    while (lifetimes.made(source) < total) {
        if (allocate_some(source, total - lifetimes.made(source)) == 0) return false;
    }
    return true;
}

bool Memory::discard(Bytes size) {
    while (size > 0) {
        const Bytes placed = allocate_some(garbage, size);
        if (placed == 0) return false;
        lifetimes.die(garbage, {0, lifetimes.made(garbage)});
        size -= placed;
    }
    return true;
}

}  // namespace jvmsim
