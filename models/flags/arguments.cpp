#include "models/flags/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "models/flags/real_flags.hpp"
#include "models/spelling.hpp"

namespace jvmsim {
namespace {

using Kind = FlagVerdict::Kind;

struct SizeOption {
    std::string_view name;
    Flag first;
    Flag second;
    std::string_view complaint;
};

constexpr std::array<SizeOption, 3> size_options{{
    {"-Xmx", "MaxHeapSize", "MaxHeapSize", "Invalid maximum heap size"},
    {"-Xms", "InitialHeapSize", "MinHeapSize", "Invalid initial heap size"},
    {"-Xmn", "NewSize", "MaxNewSize", "Invalid initial young generation size"},
}};

constexpr std::string_view size_rule = "a size is a whole number with one of k, m, g or t, such as 1536m";

/// An integer with one optional binary suffix, as HotSpot reads it.
std::optional<double> parse_integer(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(hex ? 2 : 0);
    std::uint64_t digits = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), digits, hex ? 16 : 10);
    if (error != std::errc{} || last - end > 1) return std::nullopt;
    const std::size_t suffix = end == last ? 0 : std::string_view("  kKmMgGtT").find(*end, 2);
    if (suffix == std::string_view::npos) return std::nullopt;
    const double value = std::ldexp(static_cast<double>(digits), static_cast<int>(suffix / 2) * 10);
    if (value > 0x1p64) return std::nullopt;
    return negative ? -value : value;
}

std::optional<double> parse_decimal(std::string_view text) {
    double value = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
    return error == std::errc{} && end == last && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// The collector that this argument chooses, or that alone takes it.
std::optional<CollectorKind> owner_of(const std::string& argument) {
    if (!argument.starts_with("-XX:")) return std::nullopt;
    const std::string name = flag_name(argument);
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    for (const CollectorName& collector : collector_names) {
        if (name == collector.flag) return collector.kind;
    }
    if (has("CMS") || has("ParNew")) return CollectorKind::cms;
    if (has("ParallelOld")) return CollectorKind::parallel;
    if (name.starts_with("G1")) return CollectorKind::g1;
    if (name.starts_with("Shenandoah")) return CollectorKind::shenandoah;
    if (name.starts_with('Z') && !name.starts_with("Zero")) return CollectorKind::zgc;
    return std::nullopt;
}

std::optional<CollectorKind> collector_chosen(const std::vector<std::string>& level) {
    std::optional<CollectorKind> chosen;
    for (const std::string& argument : level) {
        if (argument.starts_with("-XX:+Use") && argument.ends_with("GC") && argument != "-XX:+UseParNewGC") {
            if (const auto owner = owner_of(argument)) chosen = owner;
        }
    }
    return chosen;
}

class Parser {
public:
    explicit Parser(const JdkProfile& jdk) : jdk_(jdk) {
        for (const auto& [name, value] : jdk.flag_defaults) {
            if (const auto row = row_named(flag_table, name)) values_.set(*row, value, false);
        }
    }

    [[nodiscard]] const FlagValues& values() const { return values_; }

    /// HotSpot looks for this flag first, so it covers the arguments before it too.
    void look_ahead(const std::string& argument) {
        if (flag_name(argument) == "IgnoreUnrecognizedVMOptions") lenient_ = argument.starts_with("-XX:+");
    }

    void read(FlagVerdict& flag) {
        const std::string_view text = flag.text;
        if (text.starts_with("-XX:")) return read_vm_flag(flag);
        if (text.starts_with("-D")) return read_property(flag);
        if (text == "-Xnoclassgc") return store(flag, Flag("ClassUnloading").row, 0);
        for (const SizeOption& option : size_options) {
            if (text.starts_with(option.name)) return read_size(flag, option);
        }
        if (text.starts_with('$') || text.starts_with('@')) {
            return judge(flag, Kind::not_modelled, "what it stands for is not known here; paste that instead");
        }
        read_option(flag);
    }

private:
    static void judge(FlagVerdict& flag, Kind kind, std::string reason) {
        flag.kind = kind;
        flag.reason = std::move(reason);
    }

    [[nodiscard]] FlagStatus status_in(std::string_view statuses) const { return FlagStatus{statuses[jdk_.column]}; }

    void store(FlagVerdict& flag, std::size_t row, double value) {
        values_.set(row, value, true);
        flag.row = row;
    }

    void unrecognized(FlagVerdict& flag, std::string reason) const {
        if (lenient_ && flag.text.starts_with("-X")) {
            return judge(flag, Kind::ignored, "not valid here, and IgnoreUnrecognizedVMOptions is set");
        }
        judge(flag, Kind::fatal, std::move(reason));
    }

    void read_size(FlagVerdict& flag, const SizeOption& option) {
        const auto size = parse_integer(std::string_view(flag.text).substr(option.name.size()));
        if (!size || *size < 0 || (*size == 0 && option.name != "-Xms")) {
            return judge(flag, Kind::fatal, fmt::format("{}: {}; {}", option.complaint, flag.text, size_rule));
        }
        store(flag, option.second.row, *size);
        store(flag, option.first.row, *size);
    }

    void read_option(FlagVerdict& flag) const {
        const std::string_view word = std::string_view(flag.text).substr(0, flag.text.find(' '));
        const RealOption* const option = find_real_option(word);
        if (option == nullptr || status_in(option->statuses) == FlagStatus::unknown) {
            std::vector<std::string> names{"-Xmx", "-Xms", "-Xmn", "-XX:"};
            for (const RealOption& known : real_options()) names.emplace_back(known.name);
            const std::string nearest = nearest_spelling(word.substr(0, word.find_first_of("0123456789:=")), names);
            const std::string hint = option != nullptr ? "; other JDKs take it"
                                     : nearest.empty() ? ""
                                                       : fmt::format("; did you mean {}?", nearest);
            return unrecognized(flag, fmt::format("Unrecognized option: {}{}", word, hint));
        }
        if (word.starts_with("-Xss") && parse_integer(word.substr(4)).value_or(-1) < 0) {
            return judge(flag, Kind::fatal, fmt::format("Invalid thread stack size: {}; {}", word, size_rule));
        }
        if (status_in(option->statuses) == FlagStatus::ignored)
            return judge(flag, Kind::ignored, "this JDK ignores it");
        judge(flag, Kind::not_modelled, "");
    }

    void read_property(FlagVerdict& flag) {
        const std::string name = flag_name(flag.text);
        const std::string value = flag.text.substr(std::min(name.size() + 3, flag.text.size()));
        const auto row = name.find('.') == std::string::npos ? std::nullopt : row_named(flag_table, name);
        if (!row) {
            std::vector<std::string> names;
            for (const ModelledFlag& known : flag_table) {
                if (known.name.find('.') != std::string_view::npos) names.emplace_back(known.name);
            }
            const std::string nearest = nearest_spelling(name, names);
            if (nearest.empty()) return judge(flag, Kind::not_modelled, "");
            return judge(flag, Kind::ignored, fmt::format("the JDK has no such property; did you mean -D{}?", nearest));
        }
        if (*row != Flag("sun.reflect.inflationThreshold").row) {
            const bool is_on = *row == Flag("jdk.reflect.useDirectMethodHandle").row
                                   ? value != "false" && value != "fields"
                                   : value == "true" || value == "methods";
            if (!is_on && flag_table[*row].initial == 0 && value != "false") {
                flag.reason = "only the exact value \"true\" turns it on";
            }
            return store(flag, *row, is_on ? 1 : 0);
        }
        int threshold = 0;
        const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), threshold);
        if (error != std::errc{} || end != value.data() + value.size()) {
            return judge(flag, Kind::fatal,
                         "Unable to parse property sun.reflect.inflationThreshold; it takes a whole number up to "
                         "2147483647");
        }
        store(flag, *row, std::max(threshold, 0));
    }

    void read_vm_flag(FlagVerdict& flag) {
        const std::string name = flag_name(flag.text);
        const RealFlag* const real_flag = find_real_flag(name);
        const FlagStatus status = real_flag == nullptr ? FlagStatus::unknown : status_in(real_flag->statuses);
        if (status == FlagStatus::unknown) {
            const std::string hint = real_flag == nullptr ? vm_flag_hint(name) : "; other JDKs take it";
            return unrecognized(flag, fmt::format("Unrecognized VM option '{}'{}", name, hint));
        }
        if (status == FlagStatus::ignored) return judge(flag, Kind::ignored, "this JDK warns that it was removed");
        if (status == FlagStatus::experimental && !values_.on("UnlockExperimentalVMOptions")) {
            return locked(flag, name, "experimental", "UnlockExperimentalVMOptions");
        }
        if (status == FlagStatus::diagnostic && !values_.on("UnlockDiagnosticVMOptions")) {
            return locked(flag, name, "diagnostic", "UnlockDiagnosticVMOptions");
        }
        if (status == FlagStatus::deprecated) flag.reason = "deprecated on this JDK";
        read_value(flag, *real_flag);
    }

    void locked(FlagVerdict& flag, std::string_view name, std::string_view kind, std::string_view key) const {
        std::string reason =
            fmt::format("VM option '{}' is {} and must be enabled via -XX:+{}, earlier on the line", name, kind, key);
        if (jdk_.checks_flag_ranges) return judge(flag, Kind::fatal, std::move(reason));
        unrecognized(flag, std::move(reason));
    }

    void read_value(FlagVerdict& flag, const RealFlag& real_flag) {
        const std::string_view name = real_flag.name;
        const FlagType type{real_flag.types[jdk_.column]};
        const bool has_sign = flag.text[4] == '+' || flag.text[4] == '-';
        const std::size_t equals = flag.text.find('=');
        const bool has_value = equals != std::string::npos;
        if (type == FlagType::boolean && (!has_sign || has_value)) {
            return unrecognized(flag, fmt::format("Missing +/- setting for VM option '{0}'; write -XX:+{0}", name));
        }
        if (type != FlagType::boolean && (has_sign || !has_value)) {
            return unrecognized(flag, fmt::format("VM option '{0}' takes a value; write -XX:{0}=VALUE", name));
        }
        std::optional<double> value = flag.text[4] == '+' ? 1 : 0;
        if (type != FlagType::boolean && type != FlagType::text) value = number(flag.text.substr(equals + 1), type);
        if (!value) {
            const std::string_view rule =
                type == FlagType::decimal ? "write a decimal number, such as 75.0" : size_rule;
            return unrecognized(flag,
                                fmt::format("Improperly specified VM option '{}'; {}", flag.text.substr(4), rule));
        }
        const auto row = row_named(flag_table, name);
        double least = row ? flag_table[*row].least : -2e19;
        double most = row ? flag_table[*row].most : 2e19;
        if (jdk_.checks_flag_ranges) {
            least = std::max(least, real_flag.least);
            most = std::min(most, real_flag.most);
        }
        if (*value < least || *value > most) {
            const bool low = *value < least;
            return judge(flag, Kind::fatal,
                         fmt::format("{} is outside the allowed range; it must be at {} {:.0f}", flag.text.substr(4),
                                     low ? "least" : "most", low ? least : most));
        }
        if (row) return store(flag, *row, std::min(*value, real(unlimited)));
        flag.kind = Kind::not_modelled;
    }

    [[nodiscard]] std::optional<double> number(std::string_view text, FlagType type) const {
        if (type == FlagType::decimal && text.find('.') != std::string_view::npos) return parse_decimal(text);
        if (type == FlagType::decimal && !jdk_.checks_flag_ranges) return std::nullopt;
        const auto value = parse_integer(text);
        return value && *value < 0 && type == FlagType::natural ? std::nullopt : value;
    }

    [[nodiscard]] std::string vm_flag_hint(const std::string& name) const {
        std::vector<std::string> names;
        for (const RealFlag& known : real_flags()) {
            if (status_in(known.statuses) != FlagStatus::unknown) names.emplace_back(known.name);
        }
        const RealFlag* const nearest = find_real_flag(nearest_spelling(name, names));
        if (nearest == nullptr) return "";
        const bool boolean = FlagType{nearest->types[jdk_.column]} == FlagType::boolean;
        return fmt::format("; did you mean -XX:{}{}{}?", boolean ? "+" : "", nearest->name, boolean ? "" : "=VALUE");
    }

    const JdkProfile& jdk_;
    FlagValues values_;
    bool lenient_ = false;
};

}  // namespace

std::string flag_name(const std::string& argument) {
    for (const SizeOption& option : size_options) {
        if (argument.starts_with(option.name)) return std::string(flag_table[option.first.row].name);
    }
    std::size_t start = argument.starts_with("-D") ? 2 : 0;
    if (argument.starts_with("-XX:")) start = argument[4] == '+' || argument[4] == '-' ? 5 : 4;
    return argument.substr(start, argument.find('=') - start);
}

Arguments parse_arguments(const std::vector<std::vector<std::string>>& levels, const JdkProfile& jdk) {
    Parser parser(jdk);
    std::optional<CollectorKind> chosen;
    std::size_t choosing_level = 0;
    std::vector<FlagVerdict> verdicts;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        if (const auto collector = collector_chosen(levels[level])) {
            chosen = collector;
            choosing_level = level;
        }
        for (auto word = levels[level].begin(); word != levels[level].end(); ++word) {
            parser.look_ahead(*word);
            verdicts.push_back({.text = *word, .level = level});
            const RealOption* const option = find_real_option(*word);
            if (option != nullptr && option->form == OptionForm::next_word && word + 1 != levels[level].end()) {
                verdicts.back().text += " " + *++word;
            }
        }
    }
    for (FlagVerdict& flag : verdicts) {
        const auto owner = owner_of(flag.text);
        if (chosen && flag.level < choosing_level && owner && owner != chosen) {
            flag.kind = Kind::ignored;
            flag.reason = fmt::format("dropped, because {} was chosen later", names_of(*chosen).title);
        } else {
            parser.read(flag);
        }
    }
    return {parser.values(), std::move(verdicts)};
}

}  // namespace jvmsim
