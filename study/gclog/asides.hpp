#pragma once

#include "study/gclog/cursor.hpp"

namespace jvmsim::gclog {

// Text that both formats have around their pauses. Each reader says whether the text was its kind.

/// "Desired survivor size ..." and "- age 1: ...".
bool read_ages(Cursor text, Record& record, JvmFacts& jvm);

/// One line of a picture of the heap, without its indentation.
bool read_picture(Cursor text, Picture& picture, JvmFacts& jvm);

/// What a JVM says about itself and its machine when it starts.
bool read_setting(Cursor text, JvmFacts& jvm);

/// Text that a collector prints under some flag, and that tells nothing which is used here.
bool is_known_detail(std::string_view text);

/// The error in "java.lang.OutOfMemoryError: Metaspace" and its kin.
std::optional<Outcome> read_error(std::string_view line);

/// A generation's name as a log has it: which it is, and whose.
struct Generation {
    std::string_view name;
    enum class Is : std::uint8_t { young, old, permanent } is;
    std::optional<CollectorKind> collector;
};

/// Takes the name, and notes what it tells about the JVM. Null if there is none.
const Generation* read_generation(Cursor& text, JvmFacts& jvm);

}  // namespace jvmsim::gclog
