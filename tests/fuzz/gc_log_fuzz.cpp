// Any bytes, as a GC log and as other evidence: each reader answers or refuses, and does nothing undefined.

#include <cstdint>

#include "study/bad_input.hpp"
#include "study/evidence/evidence.hpp"
#include "study/fit/history.hpp"
#include "study/inspect.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace jvmsim;
    const auto files = [&] {
        std::vector<Input> inputs;
        inputs.push_back(unpacked(Input::of_bytes("", {reinterpret_cast<const char*>(data), size})));
        return inputs;
    };
    try {
        fit::Historian historian;
        const evidence::Evidence evidence = evidence::read_evidence(files(), historian);
        (void)evidence.application.rate(evidence.dumps.taken);
        if (evidence.jstat.rows() > 1) evidence.jstat.tell(historian, {});
        (void)remarks_about(inspect(files()).log);
    } catch (const BadInput&) {
        return 0;
    }
    return 0;
}
