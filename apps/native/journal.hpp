#pragma once

#include <mutex>
#include <string>

namespace jvmsim {

/// A file that one process appends to, from any thread. What has been appended outlives a kill.
class Journal {
public:
    /// Makes the file if there is none. Throws BadInput if it cannot be written, or another journal has it open.
    explicit Journal(std::string path);
    ~Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    void cut_to(std::size_t size);
    void append(std::string_view text);

private:
    [[noreturn]] void fail() const;

    std::string path_;
    int descriptor_;
    std::mutex mutex_;
};

}  // namespace jvmsim
