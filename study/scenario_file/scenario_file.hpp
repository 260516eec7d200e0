#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/scenario_file/node.hpp"

namespace jvmsim {

/// What one call changes about a scenario.
struct Changes {
    static constexpr const char* base = "base";

    std::string variant = base;
    std::optional<JdkVersion> jdk{};
    std::vector<std::string> flags{};
    /// Parameters, with their values as typed.
    std::vector<std::pair<std::string, std::string>> set{};
    std::map<std::string, double> costs{};
    std::optional<int> cpus{};
    std::optional<Bytes> memory{};
    std::optional<Duration> duration{};
    std::uint64_t seed = 1;
    bool exact = false;
    std::optional<Duration> time_limit{};
};

/// Throws BadInput if a figure is out of range.
void check_limits(const Changes& changes);

/// A scenario as written: with its parameters, variants and expectations. All of it is checked when it is opened.
class ScenarioFile {
public:
    /// `name` is what messages call it. Throws BadInput.
    ScenarioFile(std::string name, std::string text);

    /// A file or, if there is none of that name, a built-in scenario.
    static ScenarioFile open(const std::string& name);

    [[nodiscard]] const std::string& name() const { return json_.name(); }
    [[nodiscard]] const Json& json() const { return json_.root(); }
    [[nodiscard]] const std::string& title() const { return title_; }
    [[nodiscard]] const std::string& description() const { return description_; }
    /// `base` first.
    [[nodiscard]] const std::vector<std::string>& variants() const { return variants_; }

    [[nodiscard]] Scenario scenario(const Changes& changes = {}) const;

    /// The values of the parameters under these changes, for reading further parts of the file with a Node.
    [[nodiscard]] Node::Context context(const Changes& changes = {}) const;

    /// Where the flags of one of `JvmSpec::flags`' levels were given.
    [[nodiscard]] std::string place_of_flags(std::size_t level, const Changes& changes) const;

private:
    void apply_variant(const Node& variant, Scenario& scenario) const;

    JsonText json_;
    std::string title_;
    std::string description_;
    std::vector<std::string> variants_{Changes::base};
    JdkVersion baseline_jdk_;
};

/// A whole file, up to a little more than JsonText's limit. Throws BadInput.
std::string read_text(const std::string& path);

}  // namespace jvmsim
