// Any text is either a claim that can be evaluated, or BadInput.

#include "study/bad_input.hpp"
#include "study/expectation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace jvmsim;
    Metrics metrics{.outcome = Outcome::completed};
    for (std::size_t row = 1; row < metrics.values.size(); ++row) metrics.values[row] = row % 3 * row;
    const Expectation claim(std::string(data, data + size), {"base", "advised", "g1", "8u25", "too-small"});
    (void)claim.evaluate([&](const Reading&) -> const Metrics& { return metrics; });
    return 0;
} catch (const jvmsim::BadInput&) {
    return 0;
}
