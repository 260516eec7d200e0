// Any bytes are either a scenario, in all its variants, or BadInput.

#include "study/claims.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    const jvmsim::ScenarioFile file("fuzz", std::string(data, data + size));
    jvmsim::read_expectations(file);
    for (const std::string& variant : file.variants()) (void)file.scenario({.variant = variant});
    return 0;
} catch (const jvmsim::BadInput&) {
    return 0;
}
