#include "apps/native/parallel.hpp"

#include <atomic>
#include <future>
#include <vector>

namespace jvmsim {

ForEach on_threads(int threads) {
    return [threads](std::size_t jobs, const std::function<void(std::size_t)>& job) {
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            try {
                for (std::size_t index = next++; index < jobs; index = next++) job(index);
            } catch (...) {
                next = jobs;
                throw;
            }
        };
        std::vector<std::future<void>> helpers;
        for (std::size_t thread = 1; thread < std::min(jobs, static_cast<std::size_t>(threads)); ++thread) {
            helpers.push_back(std::async(std::launch::async, work));
        }
        work();
        for (std::future<void>& helper : helpers) helper.get();
    };
}

}  // namespace jvmsim
