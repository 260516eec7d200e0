#include "study/evidence/jcmd.hpp"

#include "study/evidence/java_text.hpp"
#include "study/gclog/cursor.hpp"

namespace jvmsim::evidence {
namespace {

using gclog::Cursor;

/// "1.8.0_472", "17.0.18", or HotSpot's own number for JDK 7 and 8: "24.161-b01", "25.472-b08".
std::optional<JdkVersion> version_in(Cursor text) {
    text.take("1.");
    const Count first = text.count(99);
    if (text.take(".") && text.count() >= 0 && text.take("-b")) return JdkVersion{first >= 25 ? 8 : 7};
    return first >= 7 ? std::optional(JdkVersion{static_cast<int>(first)}) : std::nullopt;
}

/// The size before a word, as in "  5.51 MB ( 94%) used".
std::optional<Bytes> size_before(std::string_view line, std::string_view word) {
    const std::size_t end = line.find(word);
    if (end == std::string_view::npos) return std::nullopt;
    const std::size_t unit = line.rfind("B ", end);
    if (unit == std::string_view::npos || unit < 3) return std::nullopt;
    const Bytes size = Cursor{line.substr(gclog::number_start(line, unit - 2))}.size();
    return size > 0 ? std::optional(size) : std::nullopt;
}

}  // namespace

std::string_view Jcmd::read(std::string_view line) {
    Cursor text{line};
    if (text.take("Full thread dump") && text.pass("VM (")) {
        jdk = version_in(text);
        return "";
    }
    if (text.take("JDK ") && gclog::is_digit(text.peek()) && line.size() < 20) {
        jdk = version_in(text);
        return "VM.version";
    }
    if (line.starts_with("-XX:") && contains(line, "-XX:MaxHeapSize=")) {
        flags = line;
        return "VM.flags";
    }
    return read_counter(line)     ? "PerfCounter.print"
           : read_loader(line)    ? "VM.classloader_stats"
           : read_metaspace(line) ? "VM.metaspace"
                                  : "";
}

bool Jcmd::read_counter(std::string_view line) {
    if (!line.starts_with("java.") && !line.starts_with("sun.")) return false;
    Cursor text{line};
    if (text.take("java.property.java.version=\"")) {
        jdk = version_in(text);
    } else if (text.take("java.rt.vmArgs=\"")) {
        if (flags.empty()) flags = text.rest.substr(0, text.rest.rfind('"'));
    } else if (text.take("sun.gc.metaspace.used=")) {
        metaspace_used = std::max<Bytes>(text.count(), 0);
    } else if (text.take("sun.gc.metaspace.capacity=")) {
        metaspace_committed = std::max<Bytes>(text.count(), 0);
    } else if (text.take("sun.gc.compressedclassspace.used=")) {
        class_space_used = std::max<Bytes>(text.count(), 0);
    } else {
        Count* const figure = text.take("java.cls.loadedClasses=")         ? &loaded_
                              : text.take("java.cls.sharedLoadedClasses=") ? &shared_
                              : text.take("java.cls.unloadedClasses=")     ? &unloaded_
                                                                           : nullptr;
        if (figure == nullptr) return false;
        *figure = text.count();
        classes = std::max<Count>(loaded_ + shared_ - unloaded_, 0);
    }
    return true;
}

bool Jcmd::read_loader(std::string_view line) {
    if (line.starts_with("ClassLoader ") && contains(line, "ChunkSz")) {
        accessors = 0;
        return in_loader_table_ = true;
    }
    if (!in_loader_table_) return false;
    if (contains(line, "reflect.DelegatingClassLoader")) ++accessors;
    if (Cursor text{line}; text.take("Total = ")) {
        in_loader_table_ = false;
        text.count();
        const Count all = text.spaces().count();
        const Bytes chunks = text.spaces().count();
        const Bytes blocks = text.spaces().count();
        if (blocks <= 0) return true;
        classes = all;
        metaspace_used = blocks;
        metaspace_committed = chunks;
    }
    return true;
}

bool Jcmd::read_metaspace(std::string_view line) {
    Cursor text{line};
    if (text.take("Total Usage")) {
        if (text.pass("loaders, ")) classes = std::max<Count>(text.count(), 0);
        return in_totals_ = true;
    }
    if (!in_totals_) return false;
    if (text.spaces().take("Class:")) {
        class_space_used = size_before(line, "used");
    } else if (text.take("Both:")) {
        metaspace_used = size_before(line, "used");
        metaspace_committed = size_before(line, contains(line, "committed") ? "committed" : "capacity");
        in_totals_ = false;
    }
    return true;
}

}  // namespace jvmsim::evidence
