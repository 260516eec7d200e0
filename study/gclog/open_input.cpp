// The only part of the reader that needs files and zlib.
#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "study/bad_input.hpp"
#include "study/gclog/input.hpp"

namespace jvmsim {
namespace {

/// Reads one gzip member after another. A file that stops short gives what it has, as a cut-off log does.
class Gunzip {
public:
    explicit Gunzip(Input packed) : input_(std::move(packed)) {
        constexpr int gzip_window = 16 + MAX_WBITS;
        if (inflateInit2(&stream_, gzip_window) != Z_OK) throw std::bad_alloc();
    }
    Gunzip(const Gunzip&) = delete;
    Gunzip& operator=(const Gunzip&) = delete;
    ~Gunzip() { inflateEnd(&stream_); }

    std::size_t read(std::span<char> buffer) {
        stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream_.avail_out = static_cast<uInt>(buffer.size());
        while (stream_.avail_out == buffer.size()) {
            if (stream_.avail_in == 0) {
                stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
                stream_.avail_in = static_cast<uInt>(input_.read(packed_));
            }
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status == Z_BUF_ERROR) break;
            if (status == Z_STREAM_END) {
                inflateReset(&stream_);
            } else if (status != Z_OK) {
                throw BadInput(fmt::format("{}: the gzip data is damaged", input_.name()));
            }
        }
        return buffer.size() - stream_.avail_out;
    }

private:
    Input input_;
    std::array<char, 1U << 15U> packed_{};
    z_stream stream_{};
};

[[noreturn]] void fail_to_read(const std::string& name) {
    throw BadInput(fmt::format("{}: {}", name,
                               errno == EISDIR ? "is a folder, not a file" : std::generic_category().message(errno)));
}

}  // namespace

Input unpacked(Input input) {
    if (!input.head().starts_with("\x1f\x8b")) return input;
    std::string name = input.name();
    return {std::move(name), [gunzip = std::make_shared<Gunzip>(std::move(input))](std::span<char> buffer) {
                return gunzip->read(buffer);
            }};
}

Input open_input(const std::string& path) {
    const bool standard = path == "-";
    const std::string name = standard ? "standard input" : path;
    const std::shared_ptr<std::FILE> file(standard ? stdin : std::fopen(path.c_str(), "rb"), [](std::FILE* open) {
        if (open != nullptr && open != stdin) (void)std::fclose(open);
    });
    if (!file) fail_to_read(name);
    return unpacked({name, [file, name](std::span<char> buffer) {
                         const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get());
                         if (std::ferror(file.get()) != 0) fail_to_read(name);
                         return size;
                     }});
}

}  // namespace jvmsim
