#include "study/gclog/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "study/bad_input.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t head_size = 64U << 10U;
constexpr std::size_t longest_line = 256U << 10U;

}  // namespace

Input::Input(std::string name, Read read) : name_(std::move(name)), read_(std::move(read)) {
    fill_head();
    if (head_.starts_with("\xff\xfe") || head_.starts_with("\xfe\xff"))
        throw BadInput(fmt::format("{}: is UTF-16 text; save it as UTF-8", name_));
    if (head_.starts_with("\xef\xbb\xbf")) head_.erase(0, 3);
}

Input Input::of_bytes(std::string name, std::string bytes) {
    return {std::move(name), [all = std::make_shared<const std::string>(std::move(bytes)),
                              taken = std::size_t{0}](std::span<char> buffer) mutable {
                const std::size_t size = all->copy(buffer.data(), buffer.size(), taken);
                taken += size;
                return size;
            }};
}

void Input::fill_head() {
    head_.resize(head_size);
    std::size_t size = 0;
    for (std::size_t got = 1; got > 0 && size < head_size; size += got) got = read_(std::span(head_).subspan(size));
    head_.resize(size);
}

std::size_t Input::read(std::span<char> buffer) {
    if (head_taken_ == head_.size()) return read_(buffer);
    const std::size_t size = head_.copy(buffer.data(), buffer.size(), head_taken_);
    head_taken_ += size;
    return size;
}

Lines::Lines(Input& input) : input_(input), buffer_(longest_line + 1, '\0') {}

std::size_t Lines::refill() {
    std::size_t size = rest_.size();
    if (size > 0) std::memmove(buffer_.data(), rest_.data(), size);
    while (size < longest_line) {
        const std::size_t got = input_.read(std::span(buffer_).subspan(size, longest_line - size));
        if (got == 0) break;
        const std::size_t from = size - std::min<std::size_t>(size, 1);
        size += got;
        rest_ = std::string_view(buffer_).substr(0, size);
        for (std::size_t at = rest_.find('\r', from); at < size - 1; at = rest_.find('\r', at + 1)) {
            if (buffer_[at + 1] != '\n') buffer_[at] = '\n';
        }
        if (const std::size_t end = rest_.find('\n', from); end != std::string_view::npos) return end;
    }
    if (size == 0) return std::string_view::npos;
    buffer_[size] = '\n';
    rest_ = std::string_view(buffer_).substr(0, size + 1);
    return size;
}

}  // namespace jvmsim
