#include "models/loaders/loader_group.hpp"

#include <algorithm>

namespace jvmsim {

namespace {

/// A ClassLoader or a Class object.
constexpr Bytes root_object = 100;

}  // namespace

Count classes_within(Bytes room, double footprint) {
    return std::max<Count>(whole(real(std::max({room - 512 * kib, room / 2, 8 * kib})) / footprint), 1);
}

LoaderGroup::LoaderGroup(const Spec& spec, Memory& memory)
    : memory_(memory),
      size_(spec.size),
      classes_each_(spec.classes_each),
      garbage_each_(spec.garbage),
      lookups_each_(spec.lookups) {
    const Bytes heap = spec.heap + spec.layout.heap * spec.classes_each;
    const Bytes roots =
        std::clamp<Bytes>(heap, 16, root_object * (spec.classes_each + (spec.size == LoaderSize::anonymous ? 0 : 1)));
    objects_ = {{{memory.lifetimes.add_source(64, Lifetimes::Kind::loader_roots), roots},
                 {memory.lifetimes.add_source(64, Lifetimes::Kind::loader_data), std::max<Bytes>(heap - roots, 0)}}};
    const auto rehearse = [&](Arena& arena, Area area, std::span<const Bytes> blocks) {
        used_each_[static_cast<std::size_t>(area)] =
            arena.allocate(blocks, classes_each_, [&](Bytes size, Count index) {
                auto kind = std::ranges::find_if(kinds_, [&](const Kind& known) {
                    return known.ledger.area() == area && known.ledger.size() == size;
                });
                if (kind == kinds_.end()) kind = kinds_.insert(kind, {ChunkLedger(area, size), {}});
                kind->taken_at.push_back(index);
                chunks_each_ += size;
            });
    };
    Arena klass(memory.vm.jdk, Area::klass, spec.size);
    Arena non_class(memory.vm.jdk, Area::non_class, spec.size);
    std::vector<Bytes> blocks = spec.layout.blocks;
    if (memory.metaspace.has_class_space()) {
        rehearse(klass, Area::klass, {&spec.layout.klass, 1});
    } else {
        blocks.push_back(spec.layout.klass);
    }
    if (memory.vm.jdk.class_tails_serve_non_class) non_class.inherit_tails(klass);
    rehearse(non_class, Area::non_class, blocks);
    // The constant pool is allocated before the class structure, so its area is the one that fails first.
    std::ranges::stable_sort(kinds_, {}, [](const Kind& kind) { return kind.ledger.area(); });
}

/// The part of a figure for each loader that the first so many classes account for.
Bytes LoaderGroup::share(Bytes each, Count classes) const {
    return classes / classes_each_ * each + scaled(each, ratio(classes % classes_each_, classes_each_));
}

bool LoaderGroup::define(Count classes) {
    const Count total = defined_ + classes;
    if (!memory_.discard(share(garbage_each_, total) - share(garbage_each_, defined_))) return false;
    for (const Objects& objects : objects_) {
        if (!memory_.allocate_up_to(objects.source, share(objects.each, total))) return false;
    }
    for (Kind& kind : kinds_) {
        const auto in_last = std::ranges::lower_bound(kind.taken_at, total % classes_each_) - kind.taken_at.begin();
        if (!kind.ledger.take_up_to(total / classes_each_ * std::ssize(kind.taken_at) + in_last, memory_)) return false;
    }
    for (const Area area : {Area::non_class, Area::klass}) {
        const Bytes each = used_each_[static_cast<std::size_t>(area)];
        memory_.metaspace.add_used(area, share(each, total) - share(each, defined_));
    }
    if (!kinds_.empty()) memory_.metaspace.add_classes(classes);
    loaded_.add({finished(), total / classes_each_});
    defined_ = total;
    return true;
}

Count LoaderGroup::classes_before_collection() const {
    Bytes room = unlimited;
    for (const Kind& kind : kinds_)
        room = std::min(room, memory_.metaspace.room(kind.ledger.area(), kind.ledger.size()));
    return classes_within(room, ratio(chunks_each_, classes_each_));
}

LoaderState LoaderGroup::state() const {
    const Count unloaded = finished() - loaded_.size();
    // A loader that is still being filled counts too.
    const Count classes = defined_ - unloaded * classes_each_;
    return {.name = "",
            .kind = size_ == LoaderSize::anonymous    ? LoaderState::Kind::anonymous
                    : size_ == LoaderSize::reflection ? LoaderState::Kind::reflection
                                                      : LoaderState::Kind::own,
            .loaders = divide_up(classes, classes_each_),
            .classes = kinds_.empty() ? 0 : classes,
            .used = share(used_each_[0] + used_each_[1], classes),
            .chunks = share(chunks_each_, classes),
            .unloaded = unloaded};
}

RangeSet LoaderGroup::within(const Coverage& coverage) const {
    RangeSet loaders;
    const Objects& roots = objects_.front();
    if (loaded_.empty()) return loaders;
    for (const Range bytes : coverage.of({roots.source, {loaded_.begin()->begin * roots.each, unlimited}})) {
        loaded_.for_each_within({divide_up(bytes.begin, roots.each), bytes.end / roots.each},
                                [&](Range part) { loaders.add(part); });
    }
    return loaders;
}

void LoaderGroup::unload(Range loaders) {
    loaded_.remove(loaders);
    unloaded_.add(loaders);
    for (const auto& [source, each] : objects_)
        memory_.lifetimes.die(source, {loaders.begin * each, loaders.end * each});
    memory_.metaspace.add_classes(-classes_in(loaders.size()));
}

void LoaderGroup::purge() {
    for (const Range loaders : unloaded_) {
        for (Kind& kind : kinds_) {
            const Count each = std::ssize(kind.taken_at);
            kind.ledger.release({loaders.begin * each, loaders.end * each}, memory_.metaspace);
        }
    }
    for (const Area area : {Area::non_class, Area::klass}) {
        memory_.metaspace.add_used(area, -unloaded_.size() * used_each_[static_cast<std::size_t>(area)]);
    }
    unloaded_ = {};
}

}  // namespace jvmsim
