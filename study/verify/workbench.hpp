#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"

namespace jvmsim {

/// A scratch folder in which programs can be run. The front end provides it.
class Workbench {
public:
    struct Finished {
        bool succeeded;
        /// Standard output and error together.
        std::string output;
    };

    virtual ~Workbench() = default;
    virtual void write(const std::string& name, std::string_view text) = 0;
    virtual std::string read(const std::string& name) = 0;
    /// No shell is involved. Throws BadInput if it is still running after `limit`.
    virtual Finished run(const std::vector<std::string>& command, Duration limit) = 0;
};

}  // namespace jvmsim
