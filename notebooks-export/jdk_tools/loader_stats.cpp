#include "notebooks-export/jdk_tools/loader_stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "notebooks-export/jdk_tools/java_names.hpp"
#include "notebooks-export/table.hpp"
#include "study/quantities.hpp"

namespace jvmsim {
namespace {

using Kind = LoaderState::Kind;

struct Entry {
    LoaderState state;
    /// The loaders' Java class.
    std::string type;
};

LoaderState total_of(const std::vector<Entry>& entries) {
    LoaderState total{.name = "total", .loaders = 0};
    for (const Entry& entry : entries) {
        for (const auto figure : {&LoaderState::loaders, &LoaderState::classes, &LoaderState::used,
                                  &LoaderState::chunks, &LoaderState::dead, &LoaderState::unloaded})
            total.*figure += entry.state.*figure;
    }
    return total;
}

/// The snapshot's loaders, and last the boot loader, which stands for all that start-up loaded.
std::vector<Entry> entries_of(const Scenario& scenario, const Snapshot& snapshot) {
    const JdkProfile& jdk = profile_for(scenario.jvm.jdk);
    std::vector<Entry> entries;
    for (const LoaderState& state : snapshot.loaders) {
        std::string type = jdk.lambdas_stay_loaded ? "+ hidden classes" : "+ unsafe anonymous classes";
        if (state.kind == Kind::named) type = loader_class(scenario, entries.size(), jdk);
        if (state.kind == Kind::reflection) type = fmt::format("{}.DelegatingClassLoader", reflection_package(jdk));
        // The name of such a group ends in its class shape's, in quotes.
        if (state.kind == Kind::own)
            type = class_for(state.name.substr(state.classes > 0 ? state.name.find('"') + 1 : 0)) + "ClassLoader";
        entries.push_back({state, type});
    }
    const LoaderState others = total_of(entries);
    const Bytes used = std::max<Bytes>(snapshot.metaspace.used - others.used, 0);
    entries.push_back({{.name = "the started JVM",
                        .classes = snapshot.metaspace.classes - others.classes,
                        .used = used,
                        .chunks = used},
                       "<boot class loader>"});
    return entries;
}

Row row_of(const LoaderState& state) {
    return {state.name,
            format_count(state.loaders),
            format_count(state.dead),
            format_count(state.unloaded),
            format_count(state.classes),
            format_size(state.used),
            format_size(state.chunks)};
}

}  // namespace

std::string text_of_loaders(const Scenario& scenario, const Snapshot& snapshot) {
    std::vector<Entry> entries = entries_of(scenario, snapshot);
    std::ranges::stable_sort(entries, std::greater<>(), [](const Entry& entry) { return entry.state.chunks; });
    std::vector<Row> rows{{"", "loaders", "of them dead", "unloaded", "classes", "used", "in chunks of"}};
    for (const Entry& entry : entries) rows.push_back(row_of(entry.state));
    rows.push_back(row_of(total_of(entries)));
    return fmt::format("At {}, with {} committed for classes:\n\n{}", format_time(snapshot.time),
                       format_size(snapshot.metaspace.committed), format_table(rows));
}

Json json_of_loaders(const Scenario& scenario, const Snapshot& snapshot) {
    Json list = Json::array();
    for (const auto& [state, type] : entries_of(scenario, snapshot)) {
        Json holders = Json::array();
        for (const LoaderState::Holder& holder : state.holders)
            holders.push_back({{"path", holder.path}, {"loaders", holder.loaders}, {"soft", holder.soft}});
        list.push_back({{"name", state.name},
                        {"type", type},
                        {"loaders", state.loaders},
                        {"dead", state.dead},
                        {"unloaded", state.unloaded},
                        {"classes", state.classes},
                        {"used", state.used},
                        {"chunks", state.chunks},
                        {"holders", std::move(holders)}});
    }
    return {{"time_s", seconds(snapshot.time)},
            {"metaspace_used", snapshot.metaspace.used},
            {"metaspace_committed", snapshot.metaspace.committed},
            {"loaders", std::move(list)}};
}

void write_classloader_stats(const Scenario& scenario, const Snapshot& snapshot,
                             const std::function<void(const std::string&)>& write) {
    std::string text = "ClassLoader         Parent              CLD*               Classes   ChunkSz   BlockSz  Type\n";
    const auto out = std::back_inserter(text);
    // The first two columns hold the addresses of the loaders' classes, so loaders of one type share them.
    const auto type_address = [](std::size_t entry) { return 0x100010000 + 0x400 * std::uint64_t{entry}; };
    const std::vector<Entry> entries = entries_of(scenario, snapshot);
    std::uint64_t loaders = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const auto& [state, type] = entries[index];
        if (state.kind == Kind::anonymous) continue;
        const bool is_boot = index + 1 == entries.size();
        const std::size_t parent = index < scenario.loaders.size() ? scenario.loaders[index].parent : 0;
        for (Count each = 0; each < state.loaders; ++each) {
            const auto part = [&, all = state.loaders](Count total) {
                return total / all + (each < total % all ? 1 : 0);
            };
            fmt::format_to(out, "{:#018x}  {:#018x}  {:#018x}  {:6}  {:8}  {:8}  {}\n",
                           is_boot ? 0 : type_address(index), is_boot || index == 0 ? 0 : type_address(parent),
                           0x7f0000000000 + 0xa0 * ++loaders, part(state.classes), part(state.chunks), part(state.used),
                           type);
            if (text.size() > 60'000) write(std::exchange(text, ""));
        }
    }
    for (const auto& [state, type] : entries) {
        if (state.kind == Kind::anonymous)
            fmt::format_to(out, "{:60}{:6}  {:8}  {:8}   {}\n", "", state.classes, state.chunks, state.used, type);
    }
    const LoaderState total = total_of(entries);
    fmt::format_to(out, "Total = {:<52}{:6}  {:8}  {:8}  \n", loaders, total.classes, total.chunks, total.used);
    write(text +
          "ChunkSz: Total size of all allocated metaspace chunks\nBlockSz: Total size of all allocated metaspace "
          "blocks (each chunk has several blocks)\n");
}

}  // namespace jvmsim
