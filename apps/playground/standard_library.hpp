#pragma once

// Makes Emscripten's standard library enough like those of g++ and macOS. Every file of the engine starts with this.

#include <version>

// So that the iterators of these two are pointers.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <string>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 200000
namespace std {

/// It has none for floating point.
inline from_chars_result from_chars(const char* first, const char* last, double& value,
                                    chars_format format = chars_format::general) {
    // strtod would also take spaces, a plus sign and hexadecimal.
    const string_view letters = format == chars_format::fixed ? "0123456789.-" : "0123456789.-+eE";
    const string text(first, find_if(first, last, [&](char letter) { return letters.find(letter) == string::npos; }));
    char* end = nullptr;
    errno = 0;
    const double read = strtod(text.c_str(), &end);
    if (end == text.c_str() || text.front() == '+') return {first, errc::invalid_argument};
    if (errno == 0) value = read;
    return {first + (end - text.c_str()), errno == 0 ? errc{} : errc::result_out_of_range};
}

}  // namespace std
#endif
