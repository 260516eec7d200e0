#include "models/loaders/named_loader.hpp"

#include "models/loaders/loader_group.hpp"

namespace jvmsim {

NamedLoader::NamedLoader(const LoaderSpec& spec, Memory& memory)
    : spec_(spec),
      memory_(memory),
      source_(memory.lifetimes.add_source(64, Lifetimes::Kind::loader_roots)),
      arenas_{Arena(memory.vm.jdk, Area::non_class, LoaderSize::standard),
              Arena(memory.vm.jdk, Area::klass, LoaderSize::standard)} {}

bool NamedLoader::define(const ClassLayout& layout, Count classes) {
    if (!memory_.allocate_up_to(source_, memory_.lifetimes.made(source_) + layout.heap * classes) ||
        !allocate(layout, classes)) {
        return false;
    }
    memory_.metaspace.add_classes(classes);
    classes_ += classes;
    return true;
}

bool NamedLoader::add_blocks(Bytes size, Count count) { return allocate({.blocks = {size}}, count); }

bool NamedLoader::allocate(const ClassLayout& layout, Count count) {
    // The arenas advance only once the chunks that they ask for have been had.
    std::array<Arena, 2> advanced = arenas_;
    std::map<std::pair<Area, Bytes>, Count> wanted;
    const Area class_area = memory_.metaspace.has_class_space() ? Area::klass : Area::non_class;
    const auto fill = [&](Area area, std::span<const Bytes> blocks) {
        return advanced[static_cast<std::size_t>(area)].allocate(
            blocks, count, [&](Bytes size, Count /*class_index*/) { ++wanted[{area, size}]; });
    };
    const Bytes used = fill(Area::non_class, layout.blocks);
    const Bytes class_used = fill(class_area, {&layout.klass, 1});
    for (const auto& [kind, chunks] : wanted) {
        Holding& holding = holdings_.try_emplace(kind, Holding{ChunkLedger(kind.first, kind.second)}).first->second;
        if (!holding.ledger.take_up_to(holding.needed + chunks, memory_)) return false;
    }
    for (const auto& [kind, chunks] : wanted) holdings_.at(kind).needed += chunks;
    arenas_ = advanced;
    used_ += used + class_used;
    memory_.metaspace.add_used(Area::non_class, used);
    memory_.metaspace.add_used(class_area, class_used);
    return true;
}

LoaderState NamedLoader::state() const {
    LoaderState state{.name = spec_.name, .classes = classes_, .used = used_};
    for (const auto& [kind, holding] : holdings_) state.chunks += kind.second * holding.needed;
    return state;
}

Count NamedLoader::classes_before_collection(Bytes metadata_each) const {
    const Bytes room = std::min(memory_.metaspace.room(Area::non_class, fixed_chunk_sizes(Area::non_class).medium),
                                memory_.metaspace.room(Area::klass, fixed_chunk_sizes(Area::klass).medium));
    return classes_within(room, real(std::max<Bytes>(metadata_each, 1)));
}

}  // namespace jvmsim
