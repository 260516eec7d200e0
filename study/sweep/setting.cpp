#include "study/sweep/setting.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "models/flags/launch.hpp"
#include "models/flags/real_flags.hpp"
#include "models/spelling.hpp"
#include "study/scenario_file/step_reader.hpp"

namespace jvmsim {

Scenario Setting::scenario(const ScenarioFile& file) const {
    Scenario scenario = file.scenario(changes);
    for (std::vector<std::string>& level : scenario.jvm.flags)
        std::erase_if(level, [&](const std::string& flag) { return std::ranges::count(unset, flag_name(flag)) > 0; });
    scenario.jvm.flags.push_back(unlocked(flags, scenario.jvm.jdk));
    if (collector) choose_collector_at(scenario.jvm, scenario.jvm.flags.size(), *collector);
    return scenario;
}

std::vector<std::string> unlocked(std::vector<std::string> flags, JdkVersion jdk) {
    for (const auto& [status, key] : {std::pair{FlagStatus::experimental, "-XX:+UnlockExperimentalVMOptions"},
                                      {FlagStatus::diagnostic, "-XX:+UnlockDiagnosticVMOptions"}}) {
        const auto is_locked = [jdk, wanted = status](const std::string& flag) {
            const RealFlag* const known = find_real_flag(flag_name(flag));
            return known != nullptr && FlagStatus{known->statuses[profile_for(jdk).column]} == wanted;
        };
        if (std::ranges::any_of(flags, is_locked)) flags.insert(flags.begin(), key);
    }
    return flags;
}

void choose_collector_at(JvmSpec& jvm, std::size_t level, CollectorKind collector) {
    for (std::size_t earlier = 0; earlier < level; ++earlier) {
        std::erase_if(jvm.flags[earlier], [](const std::string& flag) {
            return std::ranges::count(collector_names, flag_name(flag), &CollectorName::flag) > 0;
        });
    }
    jvm.flags.insert(jvm.flags.begin() + static_cast<std::ptrdiff_t>(level),
                     unlocked({fmt::format("-XX:+{}", names_of(collector).flag)}, jvm.jdk));
}

bool has_collector(JdkVersion jdk, CollectorKind collector) {
    JvmSpec spec{.jdk = jdk, .flags = {}};
    choose_collector_at(spec, 0, collector);
    const Launch jvm = launch(spec);
    return !jvm.refusal && jvm.collector == collector;
}

CollectorKind parse_collector(const std::string& name) {
    for (const CollectorName& collector : collector_names) {
        if (boost::iequals(name, collector.name) || boost::iequals(name, collector.flag.substr(3)))
            return collector.kind;
    }
    throw BadInput(fmt::format("unknown collector \"{}\"; {}", name, spelling_hint(name, names_in(collector_names))));
}

std::vector<int> modelled_releases() {
    std::vector<int> releases;
    for (const JdkProfile& profile : jdk_profiles()) {
        if (releases.empty() || releases.back() != profile.since.feature) releases.push_back(profile.since.feature);
    }
    return releases;
}

}  // namespace jvmsim
