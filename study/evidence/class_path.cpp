#include "study/evidence/class_path.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <re2/re2.h>

#include <array>
#include <memory>

#include "study/bad_input.hpp"

namespace jvmsim::evidence {

void ClassPath::read_archive(const std::string& path) {
    static const RE2 core(R"(log4j-core-(2\.\d{1,3}(?:\.\d+)?)[^/]*\.jar$)");
    static const RE2 configuration(R"((^|/)log4j2[^/]*\.(xml|properties|ya?ml|json)$)");
    const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(path.c_str()), unzClose);
    if (!zip) throw BadInput(fmt::format("{}: the archive is damaged, or is not a plain file", path));
    const auto note_version = [&](const std::string& name) {
        if (std::string version; RE2::PartialMatch(name, core, &version)) log4j = version;
    };
    note_version(path);
    Count inside = 0;
    for (int status = unzGoToFirstFile(zip.get()); status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
        std::array<char, 512> letters{};
        unzGetCurrentFileInfo64(zip.get(), nullptr, letters.data(), letters.size() - 1, nullptr, 0, nullptr, 0);
        const std::string name = letters.data();
        if (name.ends_with(".jar")) {
            ++inside;
            note_version(name);
        } else if (name.find("log4j2") != std::string::npos && RE2::PartialMatch(name, configuration) &&
                   unzOpenCurrentFile(zip.get()) == UNZ_OK) {
            std::string text(256 * kib, '\0');
            const int size = unzReadCurrentFile(zip.get(), text.data(), 256 * kib);
            read_configuration(std::string_view(text).substr(0, static_cast<std::size_t>(std::max(size, 0))));
        }
    }
    nested = nested || inside > 0;
    jars += std::max<Count>(inside, 1);
}

bool ClassPath::read_configuration(std::string_view text) {
    static const RE2 layout(R"(<PatternLayout|layout\.(type|pattern) *=|PatternLayout"? *:)", RE2::Latin1);
    static const RE2 extended("%(xEx|xThrowable|xException|rEx|rThrowable|rException)", RE2::Latin1);
    static const RE2 plain(R"(%(ex|throwable|exception)\b)", RE2::Latin1);
    const re2::StringPiece all(text.data(), text.size());
    if (!RE2::PartialMatch(all, layout)) return false;
    pattern = RE2::PartialMatch(all, extended) ? "extended" : RE2::PartialMatch(all, plain) ? "plain" : "unspecified";
    return true;
}

}  // namespace jvmsim::evidence
