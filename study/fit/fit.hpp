#pragma once

#include "study/fit/figure.hpp"
#include "study/gclog/input.hpp"
#include "study/scenario_file/scenario_file.hpp"
#include "study/scenario_file/unknowns.hpp"

namespace jvmsim {

/// A scenario that behaves as a real JVM did.
struct Fit {
    /// The scenario file.
    std::string text;
    JvmSpec jvm;
    /// One line for each kind of evidence, with its files.
    std::vector<std::string> evidence;
    std::vector<fit::Figure> figures;
    /// What a user should know about those.
    std::vector<std::string> remarks;
    std::vector<const Unknown*> unknown;
    /// How many simulations it took.
    int runs = 0;
};

/// `inputs` are a GC log's files and any other evidence. Of `given`, it takes the JDK, the flags, the CPUs and the
/// memory, as those of the real JVM. Throws BadInput.
Fit fit_scenario(std::vector<Input> inputs, const Changes& given = {});

}  // namespace jvmsim
