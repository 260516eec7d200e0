#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace jvmsim {

// What real JVMs accept, recorded by tools/record_flags.py. `types` and `statuses` have a letter for each profile
// column.

enum class FlagType : char { boolean = 'b', integer = 'i', natural = 'u', decimal = 'd', text = 's' };

enum class FlagStatus : char {
    product = 'p',
    deprecated = 'd',
    experimental = 'e',
    diagnostic = 'g',
    ignored = 'i',
    unknown = '-',
};

/// An -XX flag.
struct RealFlag {
    std::string_view name;
    std::string_view types;
    std::string_view statuses;
    double least;
    double most;
};

enum class OptionForm : std::uint8_t { alone, prefix, next_word };

/// Any other option of `java`.
struct RealOption {
    std::string_view name;
    OptionForm form;
    std::string_view statuses;
};

std::span<const RealFlag> real_flags();
std::span<const RealOption> real_options();

/// Null if no JDK has it.
const RealFlag* find_real_flag(std::string_view name);

/// The option that `word` is or starts with, or null.
const RealOption* find_real_option(std::string_view word);

}  // namespace jvmsim
