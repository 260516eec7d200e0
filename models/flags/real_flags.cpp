#include "models/flags/real_flags.hpp"

#include <algorithm>
#include <array>

namespace jvmsim {
namespace {

constexpr auto flags = std::to_array<RealFlag>({
#include "models/flags/real_flags.inc"
});

constexpr auto options = std::to_array<RealOption>({
#include "models/flags/real_options.inc"
    // These load code, so they cannot be tried.
    {"-javaagent:", OptionForm::prefix, "pppppp"},
    {"-agentlib:", OptionForm::prefix, "pppppp"},
    {"-agentpath:", OptionForm::prefix, "pppppp"},
    {"-Xrun", OptionForm::prefix, "pppppp"},
});

}  // namespace

std::span<const RealFlag> real_flags() { return flags; }
std::span<const RealOption> real_options() { return options; }

const RealFlag* find_real_flag(std::string_view name) {
    const auto found = std::ranges::lower_bound(flags, name, {}, &RealFlag::name);
    return found != flags.end() && found->name == name ? &*found : nullptr;
}

const RealOption* find_real_option(std::string_view word) {
    const auto found = std::ranges::find_if(options, [&](const RealOption& option) {
        return option.form == OptionForm::prefix ? word.starts_with(option.name) : word == option.name;
    });
    return found != options.end() ? &*found : nullptr;
}

}  // namespace jvmsim
