#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario.hpp"
#include "study/bad_input.hpp"
#include "study/scenario_file/json_text.hpp"

namespace jvmsim {

/// A value in a scenario file, with `${parameter}` already replaced. Each way of reading it either gives a valid
/// value, or throws BadInput with the file, the place, the cause and the nearest valid spelling.
class Node {
public:
    struct Context {
        const JsonText& file;
        std::map<std::string, std::shared_ptr<const Json>> parameters{};
    };

    explicit Node(const Context& context) : Node(context, context.file.root(), "") {}

    [[noreturn]] void fail(std::string_view cause) const;
    /// "file:line:column: path".
    [[nodiscard]] std::string place() const;

    /// Checks that this is an object with no other keys.
    void allow(const std::vector<std::string>& keys) const;
    [[nodiscard]] std::optional<Node> find(const std::string& key) const;
    [[nodiscard]] Node at(const std::string& key) const;
    [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const;
    /// The members of an optional object.
    [[nodiscard]] std::vector<std::pair<std::string, Node>> members_of(const std::string& key) const;
    [[nodiscard]] std::vector<Node> items() const;

    [[nodiscard]] bool is_text() const;
    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool is_object() const;
    /// A string, or a number or boolean as it would be written.
    [[nodiscard]] std::string text(std::size_t longest = 32U << 10U) const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double least, double most) const;
    [[nodiscard]] Count count(Count least, Count most) const;
    [[nodiscard]] Bytes size(Bytes least, Bytes most) const;
    [[nodiscard]] Duration time() const;
    [[nodiscard]] double rate() const;
    [[nodiscard]] JdkVersion jdk() const;
    /// One string, or a list of them.
    [[nodiscard]] std::vector<std::string> flags() const;
    /// The index of this word among `words`, which are the `what` that could stand here.
    [[nodiscard]] std::size_t choice(const std::vector<std::string>& words, std::string_view what) const;

    /// Calls a parser on the text, and adds the place to its complaint.
    template <class Parser>
    auto parsed(Parser parse) const {
        const std::string value = text();
        try {
            return parse(value);
        } catch (const BadInput& error) {
            fail(error.what());
        }
    }

private:
    Node(const Context& context, const Json& value, std::string path);

    [[nodiscard]] const Json& parameter(const std::string& name) const;
    [[nodiscard]] Node child(const std::string& key, const Json& value) const;

    const Context* context_;
    const Json* value_;
    std::string path_;
    /// The parameter that the value came from, if any.
    std::string origin_;
};

}  // namespace jvmsim
