#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "models/loaders/loader_group.hpp"
#include "models/loaders/named_loader.hpp"

namespace jvmsim {

/// Who keeps which loaders alive, and the unloading of the rest.
///
///     GC roots --> loader "app" --> loader "webapp" --> reflection cache ~~soft~~> DelegatingClassLoaders [40..90)
///          \--> what step 2 keeps --> script loaders [1200..1700)
///
/// A vertex is a holder, or a whole group of like loaders. An edge into a group names the members that it holds. A
/// member lives while a holder that the roots reach holds it.
class LoaderGraph {
public:
    using Vertex = std::size_t;
    enum class Strength : std::uint8_t { strong, soft };

    static constexpr Vertex roots = 0;

    LoaderGraph(const std::vector<LoaderSpec>& named, Memory& memory);
    ~LoaderGraph();

    [[nodiscard]] NamedLoader& named(std::size_t index) { return named_[index]; }
    [[nodiscard]] static Vertex vertex_of_named(std::size_t index) { return index + 1; }

    Vertex add_holder(Vertex held_by, std::string name, Strength strength = Strength::strong);

    /// A new group, whose members in `held` are kept by `holder`. The caller keeps `held` up to date.
    LoaderGroup& add_group(Vertex holder, std::string name, const LoaderGroup::Spec& spec, const RangeSet& held);

    /// A second holder of some of a group's members.
    void also_hold(Vertex holder, const LoaderGroup& loaders, const RangeSet& held);

    /// Notes the covered loaders that nothing holds strongly.
    void begin_marking(const Coverage& coverage);
    /// Unloads those of them that not even a soft reference holds now, and says how many classes that was.
    Count unload();
    void purge();

    [[nodiscard]] Count loaders() const;
    [[nodiscard]] Count lookups() const;

    /// The path from the roots to the group with the most live classes; empty if none has a tenth of all classes.
    [[nodiscard]] std::string heaviest_path() const;
    /// Every named loader, then every group that has ever had a member.
    [[nodiscard]] std::vector<LoaderState> states() const;

private:
    struct Graph;
    struct Group {
        LoaderGroup loaders;
        Vertex vertex;
        RangeSet doomed{};
    };

    /// Of the holders of a group, the one with the most members.
    [[nodiscard]] Vertex main_holder(const Group& group) const;
    /// Removes from each group's doomed loaders those that can be reached.
    void spare_reachable(Strength weakest);

    Memory& memory_;
    std::unique_ptr<Graph> graph_;
    std::deque<NamedLoader> named_;
    std::deque<Group> groups_;
};

}  // namespace jvmsim
