#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/flags/collector_kind.hpp"
#include "study/scenario_file/scenario_file.hpp"

namespace jvmsim {

/// One point of a sweep or a search: a call's changes, and then those that the axes make.
struct Setting {
    Changes changes;
    std::vector<std::string> flags{};
    /// Names of flags to take away, so that the JVM chooses their values.
    std::vector<std::string> unset{};
    std::optional<CollectorKind> collector{};

    /// The axes' flags follow the command line's, as two more levels: the flags, and then the collector.
    [[nodiscard]] Scenario scenario(const ScenarioFile& file) const;
};

/// The flags, after the Unlock flags that this JDK wants for them.
std::vector<std::string> unlocked(std::vector<std::string> flags, JdkVersion jdk);

/// Makes `level` of the flags a new one that chooses the collector, in place of any choice before it.
void choose_collector_at(JvmSpec& jvm, std::size_t level, CollectorKind collector);

bool has_collector(JdkVersion jdk, CollectorKind collector);

/// The collector with this name, in any case. Throws BadInput.
CollectorKind parse_collector(const std::string& name);

/// The feature releases that have a profile of their own.
std::vector<int> modelled_releases();

}  // namespace jvmsim
