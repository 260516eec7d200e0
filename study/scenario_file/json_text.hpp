#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <unordered_map>

namespace jvmsim {

using Json = nlohmann::ordered_json;

/// A JSON file with comments, which remembers where each of its values stands. A repeated key is an error.
class JsonText {
public:
    static constexpr std::size_t most_bytes = 4U << 20U;

    /// Throws BadInput.
    JsonText(std::string name, std::string text);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Json& root() const { return *root_; }

    /// "file:line:column" of a path such as `activities.main.steps[2]`, or of the nearest value around it.
    [[nodiscard]] std::string place_of(std::string path) const;

private:
    [[nodiscard]] std::string place_at(std::size_t offset) const;

    std::string name_;
    std::string text_;
    std::shared_ptr<const Json> root_;
    std::unordered_map<std::string, std::size_t> offsets_;
};

}  // namespace jvmsim
