#pragma once

#include <cstddef>
#include <vector>

namespace jvmsim {

/// Evenly spaced samples of a sequence of any length: every one at first, then every second, every fourth and so on.
template <class Sample, std::size_t Most>
class Thinned {
public:
    /// Calls `make` only for a sample that is kept.
    template <class Make>
    void offer(Make make) {
        if ((seen_++ & (stride_ - 1)) != 0) return;
        if (kept_.size() == Most) {
            for (std::size_t at = 0; at < Most / 2; ++at) kept_[at] = kept_[2 * at];
            kept_.resize(Most / 2);
            stride_ *= 2;
        }
        kept_.push_back(make());
    }
    void add(const Sample& sample) {
        offer([&] { return sample; });
    }

    [[nodiscard]] const std::vector<Sample>& samples() const { return kept_; }
    [[nodiscard]] std::size_t seen() const { return seen_; }

private:
    static_assert(Most % 2 == 0);

    std::vector<Sample> kept_;
    std::size_t stride_ = 1;
    std::size_t seen_ = 0;
};

}  // namespace jvmsim
