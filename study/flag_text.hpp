#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jvmsim {

/// Room for a command line with a long class path.
inline constexpr std::size_t longest_flags = 512U << 10U;

/// The JVM's arguments in pasted text: a list of flags, a `JAVA_OPTS="..."` line or a whole java command line.
/// Quotes, line continuations, comments and the dashes that blogs substitute are read as meant. The program, its
/// class or jar, and the application's own arguments are left out. Throws BadInput.
std::vector<std::string> split_flags(std::string_view text);

/// Whether a word of jvmsim's own command line is meant for the JVM: it starts with -X or -D.
bool is_jvm_flag(std::string_view word);

}  // namespace jvmsim
