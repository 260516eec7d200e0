#include "study/flag_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "models/flags/real_flags.hpp"
#include "study/bad_input.hpp"

namespace jvmsim {
namespace {

std::string plain_punctuation(std::string_view pasted) {
    std::string text(pasted);
    for (const char* dash : {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"})
        boost::replace_all(text, dash, "-");
    for (const char* quote : {"\u201c", "\u201d"}) boost::replace_all(text, quote, "\"");
    for (const char* blank : {"\u00a0", "\u3000", "\ufeff", "\r"}) boost::replace_all(text, blank, " ");
    for (const char* quote : {"\u2018", "\u2019"}) boost::replace_all(text, quote, "'");
    for (const auto& [odd, plain] :
         {std::pair{"\uff1a", ":"}, {"\uff0b", "+"}, {"\uff0d", "-"}, {"\uff1d", "="}, {"\u200b", ""}, {"\u00ad", ""}})
        boost::replace_all(text, odd, plain);
    return text;
}

/// Words as a shell would split them, without any expansion.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
            quote = quote != 0 ? '\0' : letter;
        } else if (quote == 0 && letter == '#' && words.back().empty()) {
            at = std::min(text.find('\n', at), text.size());
        } else if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    if (quote != 0) throw BadInput(fmt::format("the flags have a {} that is never closed", quote));
    for (std::string& word : words) {
        if (word.ends_with('\\') || word == "^" || word == "`") word.pop_back();
    }
    std::erase(words, "");
    return words;
}

/// NAME=value, where NAME is a shell variable.
bool is_assignment(std::string_view word) {
    const std::size_t end = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return end > 0 && end != std::string_view::npos && word[end] == '=';
}

bool is_launcher(std::string_view word) {
    const std::string_view program = word.substr(word.find_last_of("/\\") + 1);
    return !word.starts_with('-') && (program == "java" || program == "java.exe" || program == "javaw.exe");
}

}  // namespace

bool is_jvm_flag(std::string_view word) {
    const std::string plain = plain_punctuation(word);
    return plain.starts_with("-X") || plain.starts_with("-D");
}

std::vector<std::string> split_flags(std::string_view text) {
    if (text.size() > longest_flags) throw BadInput("the flags are longer than 512 KB");
    const std::vector<std::string> words = words_of(plain_punctuation(text));
    const bool is_command = std::ranges::any_of(words, is_launcher);
    bool launched = false;
    std::vector<std::string> flags;
    for (const std::string& word : words) {
        const RealOption* const option = flags.empty() ? nullptr : find_real_option(flags.back());
        const bool is_value = option != nullptr && option->form == OptionForm::next_word;
        const bool is_flag = is_value || word.starts_with('-') || word.starts_with('$') || word.starts_with('@');
        if (is_assignment(word) && !launched) {
            const std::string_view value = std::string_view(word).substr(word.find('=') + 1);
            const bool holds_flags = word.find("OPT") < word.find('=') || value.starts_with('-');
            if (holds_flags && is_assignment(value))
                throw BadInput(fmt::format("\"{:.80}\" sets a variable to another, not to flags", word));
            if (holds_flags) std::ranges::move(split_flags(value), std::back_inserter(flags));
        } else if (is_command && !launched) {
            launched = is_launcher(word);
        } else if (word == "-jar" || word == "-m" || word == "--module" || (launched && !is_flag)) {
            break;
        } else if (is_flag) {
            flags.push_back(word);
        } else if (word != "export" && word != "set") {
            throw BadInput(
                fmt::format("\"{:.80}\" is not a flag: a flag starts with a dash and has no spaces in it", word));
        }
    }
    return flags;
}

}  // namespace jvmsim
