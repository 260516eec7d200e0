#include "study/scenario_file/node.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "models/spelling.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"

namespace jvmsim {

Node::Node(const Context& context, const Json& value, std::string path)
    : context_(&context), value_(&value), path_(std::move(path)) {
    if (!value.is_string()) return;
    const auto& text = value.get_ref<const std::string&>();
    if (!text.starts_with("${") || text.find('}') != text.size() - 1) return;
    value_ = &parameter(text.substr(2, text.size() - 3));
    origin_ = text;
}

const Json& Node::parameter(const std::string& name) const {
    const auto found = context_->parameters.find(name);
    if (found != context_->parameters.end()) return *found->second;
    std::vector<std::string> names;
    names.reserve(context_->parameters.size());
    for (const auto& known : context_->parameters) names.push_back(known.first);
    fail(fmt::format("there is no parameter \"{:.80}\"; {}", name, spelling_hint(name, names)));
}

std::string Node::place() const {
    return fmt::format("{}{}{}{}", context_->file.place_of(path_), path_.empty() ? "" : ": ", path_,
                       origin_.empty() ? "" : fmt::format(" (from {})", origin_));
}

void Node::fail(std::string_view cause) const { throw BadInput(fmt::format("{}: {}", place(), cause)); }

Node Node::child(const std::string& key, const Json& value) const {
    return {*context_, value, path_.empty() ? key : path_ + "." + key};
}

bool Node::is_text() const { return value_->is_string(); }
bool Node::is_list() const { return value_->is_array(); }
bool Node::is_object() const { return value_->is_object(); }

void Node::allow(const std::vector<std::string>& keys) const {
    for (const auto& [key, member] : members()) {
        if (std::ranges::count(keys, key) == 0)
            member.fail(fmt::format("unknown key \"{}\"; {}", key, spelling_hint(key, keys)));
    }
}

std::optional<Node> Node::find(const std::string& key) const {
    const auto found = value_->find(key);
    if (found == value_->end()) return std::nullopt;
    Node node = child(key, *found);
    // A parameter of null switches an optional key off.
    return node.value_->is_null() && !node.origin_.empty() ? std::nullopt : std::optional(std::move(node));
}

Node Node::at(const std::string& key) const {
    std::optional<Node> found = find(key);
    if (!found) fail(fmt::format("\"{}\" is missing", key));
    return std::move(*found);
}

std::vector<std::pair<std::string, Node>> Node::members() const {
    if (!is_object()) fail(fmt::format("expected an object in braces, not {}", value_->type_name()));
    std::vector<std::pair<std::string, Node>> all;
    for (const auto& [key, value] : value_->items()) all.emplace_back(key, child(key, value));
    return all;
}

std::vector<std::pair<std::string, Node>> Node::members_of(const std::string& key) const {
    const std::optional<Node> object = find(key);
    return object ? object->members() : std::vector<std::pair<std::string, Node>>{};
}

std::vector<Node> Node::items() const {
    if (!is_list()) fail(fmt::format("expected a list in square brackets, not {}", value_->type_name()));
    std::vector<Node> all;
    for (const Json& item : *value_) all.push_back({*context_, item, fmt::format("{}[{}]", path_, all.size())});
    return all;
}

std::string Node::text(std::size_t longest) const {
    const auto spelt = [&](const Json& value) {
        if (value.is_structured() || value.is_null())
            fail(fmt::format("expected a single value, not {}", value.type_name()));
        return value.is_string() ? value.get<std::string>() : value.dump();
    };
    const std::string written = spelt(*value_);
    std::string text;
    for (std::size_t from = 0; from < written.size();) {
        const std::size_t at = std::min(written.find("${", from), written.size());
        text.append(written, from, at - from);
        from = at;
        if (at < written.size()) {
            const std::size_t end = written.find('}', at);
            if (end == std::string::npos) fail("a ${ is never closed");
            const std::string value = spelt(parameter(written.substr(at + 2, end - at - 2)));
            if (value.find("${") != std::string::npos)
                fail("a parameter inside other text cannot name another parameter");
            text += value;
            from = end + 1;
        }
        if (text.size() > longest) fail(fmt::format("the text is longer than {}", format_size(Bytes(longest))));
    }
    return text;
}

bool Node::boolean() const { return choice({"false", "true"}, "value") == 1; }

double Node::number(double least, double most) const {
    const double value = parsed(parse_number);
    if (value < least || value > most) fail(fmt::format("{} is not between {} and {}", text(), least, most));
    return value;
}

Count Node::count(Count least, Count most) const {
    const double value = parsed(parse_number);
    if (value != std::floor(value)) fail(fmt::format("{} is not a whole number", text()));
    if (value < real(least)) fail(fmt::format("{} is too few; the least is {}", text(), least));
    if (value > real(most)) fail(fmt::format("{} is too many; the limit is {}", text(), format_count(most)));
    return whole(value);
}

Bytes Node::size(Bytes least, Bytes most) const {
    const Bytes value = parsed(parse_size);
    if (value < least) {
        fail(fmt::format("{} is too small; the least is {} (a size without k, m or g is in bytes)", text(),
                         format_size(least)));
    }
    if (value > most) fail(fmt::format("{} is too large; the limit is {}", text(), format_size(most)));
    return value;
}

Duration Node::time() const {
    const Duration value = parsed(parse_time);
    if (value > longest_time) fail(fmt::format("{} is too long; the limit is ten years", text()));
    return value;
}

double Node::rate() const {
    const double value = parsed(parse_rate);
    if (value > 1e9) fail(fmt::format("{} is too fast; the limit is 1,000,000,000/s", text()));
    return value;
}

JdkVersion Node::jdk() const { return parsed(parse_jdk); }

std::vector<std::string> Node::flags() const {
    std::string joined;
    for (const Node& item : is_list() ? items() : std::vector{*this}) {
        if (joined.size() <= longest_flags) joined += item.text(longest_flags) + "\n";
    }
    try {
        return split_flags(joined);
    } catch (const BadInput& error) {
        fail(error.what());
    }
}

std::size_t Node::choice(const std::vector<std::string>& words, std::string_view what) const {
    const std::string word = text();
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) fail(fmt::format("unknown {} \"{:.80}\"; {}", what, word, spelling_hint(word, words)));
    return static_cast<std::size_t>(found - words.begin());
}

}  // namespace jvmsim
