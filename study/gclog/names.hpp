#pragma once

#include <string_view>

#include "study/gclog/cursor.hpp"

namespace jvmsim::gclog {

/// Causes that only logs have, and what stands for one that HotSpot is not known to print.
namespace logged_cause {
inline constexpr std::string_view code_cache_full = "CodeCache GC Aggressive";
inline constexpr std::string_view gc_locker = "GCLocker Initiated GC";
inline constexpr std::string_view unknown = "another cause";
}  // namespace logged_cause

inline constexpr std::string_view initial_mark = "CMS Initial Mark";
inline constexpr std::string_view final_remark = "CMS Final Remark";

/// Reads the words in round brackets that follow a pause's name: its kind, its cause and its failures.
void read_qualifiers(Cursor& text, Record& record);

/// Reads what follows "Pause ", up to the sizes. False if that is no pause of its own.
bool read_pause_name(Cursor& text, Record& record, JvmFacts& jvm);

}  // namespace jvmsim::gclog
