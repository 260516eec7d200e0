#include "apps/native/parallel.hpp"

#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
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

void deliver_in_order(int threads, std::size_t jobs, const std::function<Delivery(std::size_t)>& job) {
    const std::size_t lead = 256 * static_cast<std::size_t>(threads);
    std::mutex mutex;
    std::condition_variable moved;
    std::map<std::size_t, Delivery> waiting;
    std::size_t next = 0;
    bool failed = false;
    on_threads(threads)(jobs, [&](std::size_t index) {
        std::unique_lock lock(mutex);
        moved.wait(lock, [&] { return failed || index < next + lead; });
        if (failed) return;
        try {
            lock.unlock();
            Delivery delivery = job(index);
            lock.lock();
            waiting.emplace(index, std::move(delivery));
            for (; !failed && waiting.contains(next); ++next) waiting.extract(next).mapped()();
            moved.notify_all();
        } catch (...) {
            if (!lock.owns_lock()) lock.lock();
            failed = true;
            moved.notify_all();
            throw;
        }
    });
}

}  // namespace jvmsim
