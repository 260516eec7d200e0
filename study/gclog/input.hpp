#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace jvmsim {

/// A user's file, read once from start to end in constant memory.
class Input {
public:
    /// Fills as much of the buffer as it likes, and returns how much. Zero is the end.
    using Read = std::function<std::size_t(std::span<char>)>;

    /// `name` is what messages call it. All of these throw BadInput.
    Input(std::string name, Read read);
    static Input of_bytes(std::string name, std::string bytes);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// The first 64 KB, for telling what the file is.
    [[nodiscard]] std::string_view head() const { return head_; }

    /// Reads on, from the start of the head.
    std::size_t read(std::span<char> buffer);

private:
    void fill_head();

    std::string name_;
    Read read_;
    std::string head_;
    std::size_t head_taken_ = 0;
};

/// The same input with gzip undone, if it is gzip.
Input unpacked(Input input);
/// A file, unpacked. "-" is standard input. Throws BadInput.
Input open_input(const std::string& path);

/// The lines of an input, without their ends, which may be LF, CRLF or CR. A line over 256 KB comes in pieces.
class Lines {
public:
    explicit Lines(Input& input);

    /// False at the end. The line lasts until the next call.
    bool next(std::string_view& line) {
        std::size_t end = rest_.find('\n');
        if (end == std::string_view::npos) end = refill();
        if (end == std::string_view::npos) return false;
        line = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        if (line.ends_with('\r')) line.remove_suffix(1);
        // Truncating a log that a JVM still writes to leaves a hole of zeros before the next line.
        if (line.starts_with('\0')) line.remove_prefix(std::min(line.find_first_not_of('\0'), line.size()));
        return true;
    }

private:
    /// Returns where the next line ends.
    std::size_t refill();

    Input& input_;
    std::string buffer_;
    std::string_view rest_;
};

}  // namespace jvmsim
