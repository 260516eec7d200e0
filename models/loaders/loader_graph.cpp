#include "models/loaders/loader_graph.hpp"

#include <fmt/format.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/filtered_graph.hpp>

namespace jvmsim {

struct LoaderGraph::Graph {
    struct Node {
        std::string name;
    };
    struct Reference {
        Strength strength = Strength::strong;
        /// For an edge into a group, the members held.
        const RangeSet* members = nullptr;
    };
    using Links = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, Node, Reference>;

    struct AtLeast {
        const Links* links = nullptr;
        Strength weakest = Strength::soft;

        bool operator()(const Links::edge_descriptor& edge) const { return (*links)[edge].strength <= weakest; }
    };

    static constexpr Vertex unreached = ~Vertex{0};

    /// For each vertex, the one before it on a shortest path from the roots.
    [[nodiscard]] std::vector<Vertex> trace(Strength weakest) const {
        std::vector<Vertex> previous(num_vertices(links), unreached);
        std::vector<boost::default_color_type> colours(previous.size());
        previous[roots] = roots;
        const auto record = boost::record_predecessors(previous.data(), boost::on_tree_edge());
        boost::breadth_first_search(boost::make_filtered_graph(links, AtLeast{&links, weakest}), roots,
                                    boost::visitor(boost::make_bfs_visitor(record)).color_map(colours.data()));
        return previous;
    }

    Vertex add(Vertex from, std::string name, Reference reference) {
        const Vertex vertex = add_vertex(Node{std::move(name)}, links);
        add_edge(from, vertex, reference, links);
        return vertex;
    }

    Links links;
};

LoaderGraph::LoaderGraph(const std::vector<LoaderSpec>& named, Memory& memory)
    : memory_(memory), graph_(std::make_unique<Graph>()) {
    add_vertex(Graph::Node{"GC roots"}, graph_->links);
    for (const LoaderSpec& spec : named) {
        named_.emplace_back(spec, memory);
        add_holder(roots, fmt::format("loader \"{}\"", spec.name));
    }
}

LoaderGraph::~LoaderGraph() = default;

LoaderGraph::Vertex LoaderGraph::add_holder(Vertex held_by, std::string name, Strength strength) {
    return graph_->add(held_by, std::move(name), {.strength = strength});
}

LoaderGroup& LoaderGraph::add_group(Vertex holder, std::string name, const LoaderGroup::Spec& spec,
                                    const RangeSet& held) {
    const Vertex vertex = graph_->add(holder, std::move(name), {.members = &held});
    return groups_.emplace_back(Group{LoaderGroup(spec, memory_), vertex}).loaders;
}

void LoaderGraph::also_hold(Vertex holder, const LoaderGroup& loaders, const RangeSet& held) {
    const auto group = std::ranges::find(groups_, &loaders, [](const Group& each) { return &each.loaders; });
    add_edge(holder, group->vertex, {.members = &held}, graph_->links);
}

void LoaderGraph::spare_reachable(Strength weakest) {
    if (std::ranges::all_of(groups_, [](const Group& group) { return group.doomed.empty(); })) return;
    const std::vector<Vertex> previous = graph_->trace(weakest);
    for (Group& group : groups_) {
        for (const auto& edge : boost::make_iterator_range(in_edges(group.vertex, graph_->links))) {
            if (previous[source(edge, graph_->links)] == Graph::unreached) continue;
            for (const Range members : *graph_->links[edge].members) group.doomed.remove(members);
        }
    }
}

void LoaderGraph::begin_marking(const Coverage& coverage) {
    for (Group& group : groups_) group.doomed = group.loaders.within(coverage);
    spare_reachable(Strength::strong);
}

Count LoaderGraph::unload() {
    spare_reachable(Strength::soft);
    Count classes = 0;
    for (Group& group : groups_) {
        for (const Range dead : group.doomed) group.loaders.unload(dead);
        classes += group.loaders.classes_in(std::exchange(group.doomed, {}).size());
    }
    return classes;
}

void LoaderGraph::purge() {
    for (Group& group : groups_) group.loaders.purge();
}

Count LoaderGraph::loaders() const {
    Count total = 0;
    for (const Group& group : groups_) total += group.loaders.loaded().size();
    return total;
}

Count LoaderGraph::lookups() const {
    Count total = 0;
    for (const Group& group : groups_) total += group.loaders.lookups();
    return total;
}

LoaderGraph::Vertex LoaderGraph::main_holder(const Group& group) const {
    const auto members = [&](const auto& edge) {
        return graph_->links[edge].members->size_within({0, group.loaders.finished()});
    };
    const auto [first, last] = in_edges(group.vertex, graph_->links);
    auto heaviest = first;
    for (auto edge = first; edge != last; ++edge) {
        if (members(*edge) > members(*heaviest)) heaviest = edge;
    }
    return source(*heaviest, graph_->links);
}

std::vector<LoaderState> LoaderGraph::states() const {
    std::vector<LoaderState> all;
    all.reserve(named_.size() + groups_.size());
    for (const NamedLoader& loader : named_) all.push_back(loader.state());
    const std::vector<Vertex> previous = graph_->trace(Strength::soft);
    const std::vector<Vertex> strongly = graph_->trace(Strength::strong);
    for (const Group& group : groups_) {
        LoaderState state = group.loaders.state();
        if (state.loaders + state.unloaded == 0) continue;
        state.name = graph_->links[group.vertex].name;
        RangeSet dead = group.loaders.loaded();
        for (const auto& edge : boost::make_iterator_range(in_edges(group.vertex, graph_->links))) {
            const Vertex from = source(edge, graph_->links);
            LoaderState::Holder holder{{graph_->links[roots].name}, 0, strongly[from] == Graph::unreached};
            for (const Range members : *graph_->links[edge].members) {
                holder.loaders += group.loaders.loaded().size_within(members);
                dead.remove(members);
            }
            for (Vertex vertex = from; vertex != roots; vertex = previous[vertex])
                holder.path.insert(holder.path.begin() + 1, graph_->links[vertex].name);
            if (holder.loaders > 0) state.holders.push_back(std::move(holder));
        }
        state.dead = dead.size();
        all.push_back(std::move(state));
    }
    return all;
}

std::string LoaderGraph::heaviest_path() const {
    Count most = memory_.metaspace.usage().classes / 10;
    Vertex heaviest = roots;
    const auto consider = [&](Vertex vertex, Count classes) {
        if (classes <= most) return;
        most = classes;
        heaviest = vertex;
    };
    for (std::size_t index = 0; index < named_.size(); ++index)
        consider(vertex_of_named(index), named_[index].classes());
    for (const Group& group : groups_) {
        // Loaders that are dead, and only wait for a collection, do not count.
        Count held = 0;
        for (const auto& edge : boost::make_iterator_range(in_edges(group.vertex, graph_->links)))
            held += graph_->links[edge].members->size_within({0, group.loaders.finished()});
        consider(group.vertex, group.loaders.classes_in(std::min(held, group.loaders.loaded().size())));
    }
    if (heaviest == roots) return "";
    std::vector<Vertex> previous = graph_->trace(Strength::soft);
    for (const Group& group : groups_) previous[group.vertex] = main_holder(group);
    std::string path = graph_->links[heaviest].name;
    for (Vertex vertex = heaviest; vertex != roots;) {
        vertex = previous[vertex];
        path = fmt::format("{} -> {}", graph_->links[vertex].name, path);
    }
    return path;
}

}  // namespace jvmsim
