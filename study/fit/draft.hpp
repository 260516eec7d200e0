#pragma once

#include <string>
#include <vector>

#include "study/fit/curve.hpp"
#include "study/fit/machine.hpp"

namespace jvmsim::fit {

/// A scenario file in the making. Values are JSON text already, so that it can have comments and short lines.
struct Draft {
    struct Activity {
        std::string name;
        std::string comment;
        /// Such as `"threads": 4`.
        std::vector<std::string> settings;
        std::vector<std::string> steps;
    };

    std::string title;
    std::string source;
    /// Paragraphs for the top of the file.
    std::vector<std::string> notes{};
    JvmSpec jvm{};
    double duration = 0;
    bool continue_on_oom = false;
    /// The members of each object.
    std::vector<std::string> costs{}, baseline{}, loaders{}, classes{}, methods{};
    std::vector<Activity> activities{};
    std::vector<std::string> expect{};
    std::vector<std::string> unknown{};

    [[nodiscard]] std::string text() const;
};

/// Values, to three digits and in quotes.
std::string size_text(double bytes);
std::string time_text(double time);
std::string rate_text(double per_second);
std::string number_text(double value);

/// The "rate" of an activity that does `unit` of the total in each iteration.
std::string rate_setting(const Curve& total, double unit);

}  // namespace jvmsim::fit
