#include "apps/native/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "study/bad_input.hpp"

namespace jvmsim {

Journal::Journal(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail();
    // Some cluster file systems have no locks, and must work all the same.
    if (std::filesystem::is_regular_file(path_) && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw BadInput(fmt::format("another sweep is writing {}; give each shard a file of its own", path_));
    }
}

Journal::~Journal() { close(descriptor_); }

void Journal::fail() const {
    throw BadInput(fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
}

void Journal::cut_to(std::size_t size) {
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail();
}

void Journal::append(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    while (!text.empty()) {
        const ssize_t written = write(descriptor_, text.data(), text.size());
        if (written < 0) fail();
        text.remove_prefix(static_cast<std::size_t>(written));
    }
}

}  // namespace jvmsim
