#include "study/scenario_file/json_text.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "study/bad_input.hpp"

namespace jvmsim {
namespace {

constexpr std::size_t most_depth = 100;
constexpr std::size_t most_keys = 2000;
constexpr std::size_t most_values = 200'000;
constexpr std::size_t longest_path = 600;

/// Blanks out what people write and JSON lacks, so that offsets stay the same: a comma before a closing bracket, and
/// a line continuation in a string, as when flags are pasted from a script.
std::string strict_json(std::string text) {
    std::size_t comma = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            at = std::min(text.find(rest[1] == '/' ? "\n" : "*/", at + 2), text.size()) + (rest[1] == '/' ? 0 : 1);
        } else if (std::string_view(" \t\r\n").find(rest[0]) == std::string_view::npos) {
            if ((rest[0] == '}' || rest[0] == ']') && comma != std::string::npos) text[comma] = ' ';
            comma = rest[0] == ',' ? at : std::string::npos;
            if (rest[0] != '"') continue;
            for (++at; at < text.size() && text[at] != '"'; ++at) {
                if (text[at] != '\\') continue;
                const std::size_t next = std::min(text.find_first_not_of(" \t\r\n", at + 1), text.size());
                const bool continues = std::string_view(text).substr(at, next - at).find('\n') != std::string::npos;
                if (continues) text.replace(at, next - at, next - at, ' ');
                at = continues ? next - 1 : at + 1;
            }
        }
    }
    return text;
}

struct Fault {
    std::size_t offset;
    std::string cause;
};

/// What was probably meant, where the parser's own words do not help.
std::string_view hint_at(std::string_view text, std::size_t offset) {
    const std::string_view rest = text.substr(std::min(offset, text.size()));
    if (rest.starts_with("\u201c") || rest.starts_with("\u201d") || rest.starts_with('\''))
        return "; strings take straight double quotes";
    if (rest.starts_with("\u00a0")) return "; this is a no-break space, so type a plain one";
    if (rest.starts_with('`')) return "; leave out the Markdown fence";
    if (rest.starts_with('#')) return "; a comment starts with //";
    if (rest.starts_with('\n') || rest.starts_with('\r'))
        return "; close the string, or end the line with a backslash to continue it";
    return "";
}

/// Builds the value, and notes the offset of each part as the parser reaches it.
class Builder {
public:
    Builder(std::istream& input, std::unordered_map<std::string, std::size_t>& offsets)
        : input_(input), offsets_(offsets) {}

    std::shared_ptr<Json> root = std::make_shared<Json>();

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(Json::number_integer_t value) { return add(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& value) { return add(value, value.size() + 1); }
    static bool binary(Json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) { return open(Json::array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        const Level& level = levels_.back();
        key_ = name;
        path_ = level.path.empty() ? name : level.path + "." + name;
        const std::size_t start = offset(name.size() + 1);
        if (path_.size() > longest_path)
            throw Fault{start, fmt::format("this name, with those around it, is over {} characters", longest_path)};
        if (level.value->contains(name)) throw Fault{start, fmt::format("{}: the key \"{}\" is repeated", path_, name)};
        if (level.value->size() >= most_keys)
            throw Fault{start, fmt::format("an object has more than {} keys", most_keys)};
        offsets_[path_] = start;
        return true;
    }

    [[noreturn]] static bool parse_error(std::size_t position, const std::string& /*token*/,
                                         const Json::exception& error) {
        std::string message = error.what();
        const std::size_t dash = message.find(" - ");
        message.erase(0, dash != std::string::npos ? dash + 3 : message.find("] ") + 2);
        // The place is given, and the bytes last read may end inside a character.
        const std::size_t quote = std::min(message.find("; last read: "), message.size());
        const std::size_t expected = message.rfind("'; expected ");
        message.erase(quote,
                      expected != std::string::npos && expected > quote ? expected + 1 - quote : std::string::npos);
        throw Fault{position - 1, fmt::format("not valid JSON: {:.200}", message)};
    }

private:
    struct Level {
        Json* value;
        std::string path;
    };

    [[nodiscard]] std::size_t offset(std::size_t back) const {
        const auto read = static_cast<std::size_t>(input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        return read - std::min(back + 1, read);
    }

    Json& place(Json value, std::size_t length) {
        if (++values_ > most_values) throw Fault{offset(length), "a file may have 200,000 values at most"};
        if (levels_.empty()) return *root = std::move(value);
        Json& parent = *levels_.back().value;
        if (parent.is_object()) return parent[key_] = std::move(value);
        path_ = fmt::format("{}[{}]", levels_.back().path, parent.size());
        offsets_[path_] = offset(length);
        return parent.emplace_back(std::move(value));
    }

    bool add(Json value, std::size_t length = 0) {
        place(std::move(value), length);
        return true;
    }

    bool open(Json empty) {
        if (levels_.size() >= most_depth)
            throw Fault{offset(0), fmt::format("nested more than {} levels deep", most_depth)};
        Json& value = place(std::move(empty), 0);
        levels_.push_back({&value, path_});
        return true;
    }

    bool close() {
        levels_.pop_back();
        return true;
    }

    std::istream& input_;
    std::unordered_map<std::string, std::size_t>& offsets_;
    std::vector<Level> levels_;
    std::size_t values_ = 0;
    std::string key_;
    std::string path_;
};

}  // namespace

JsonText::JsonText(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
    if (text_.size() > most_bytes) throw BadInput(fmt::format("{}: a scenario file may have at most 4 MB", name_));
    if (text_.find('\0') != std::string::npos) {
        throw BadInput(
            fmt::format("{}: not UTF-8 text; if it was saved as UTF-16 (\"Unicode\"), save it as UTF-8", name_));
    }
    std::istringstream input(strict_json(text_));
    Builder builder(input, offsets_);
    try {
        Json::sax_parse(input, &builder, Json::input_format_t::json, true, true);
    } catch (const Fault& fault) {
        throw BadInput(fmt::format("{}: {}{}", place_at(fault.offset), fault.cause, hint_at(text_, fault.offset)));
    }
    root_ = builder.root;
}

std::string JsonText::place_at(std::size_t offset) const {
    const std::string_view before = std::string_view(text_).substr(0, offset);
    return fmt::format("{}:{}:{}", name_, std::ranges::count(before, '\n') + 1, before.size() - before.rfind('\n'));
}

std::string JsonText::place_of(std::string path) const {
    while (!path.empty()) {
        if (const auto found = offsets_.find(path); found != offsets_.end()) return place_at(found->second);
        const std::size_t parent = path.find_last_of(".[");
        path.erase(parent == std::string::npos ? 0 : parent);
    }
    return place_at(0);
}

}  // namespace jvmsim
