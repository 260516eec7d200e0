#include "study/sweep/axis.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <set>

#include "models/flags/arguments.hpp"
#include "models/flags/real_flags.hpp"
#include "models/spelling.hpp"
#include "study/quantities.hpp"
#include "study/sweep/range.hpp"

namespace jvmsim {
namespace {

using Kind = Axis::Kind;

constexpr std::array<std::string_view, 4> size_options{"Xmx", "Xms", "Xmn", "Xss"};
constexpr std::array<std::pair<std::string_view, Kind>, 7> built_in_axes{{{"jdk", Kind::jdk},
                                                                          {"collector", Kind::collector},
                                                                          {"variant", Kind::variant},
                                                                          {"cpus", Kind::cpus},
                                                                          {"memory", Kind::memory},
                                                                          {"duration", Kind::duration},
                                                                          {"seed", Kind::seed}}};

std::vector<std::string> split(const std::string& text, const char* separator) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(separator));
    for (std::string& part : parts) boost::trim(part);
    return parts;
}

bool is_size_option(std::string_view name) { return std::ranges::count(size_options, name) > 0; }
bool is_flag(const std::string& name) { return is_size_option(name) || find_real_flag(name) != nullptr; }

FlagType type_of(const std::string& flag) {
    if (is_size_option(flag)) return FlagType::natural;
    const std::string_view types = find_real_flag(flag)->types;
    const std::size_t newest = types.find_last_of("biuds");
    return newest == std::string_view::npos ? FlagType::text : FlagType{types[newest]};
}

std::string without_dashes(std::string name) {
    static const RE2 dashes(R"((^|\+)(?:-?XX:[-+]?|-D|-))");
    RE2::GlobalReplace(&name, dashes, R"(\1)");
    return name;
}

std::optional<Kind> kind_of(const std::string& name) {
    for (const auto& [word, kind] : built_in_axes) {
        if (word == name) return kind;
    }
    if (std::ranges::all_of(split(name, "+"), is_flag)) return Kind::flag;
    return name.find('.') != std::string::npos ? std::optional(Kind::property) : std::nullopt;
}

Axis::Value whole_value(const std::string& text, Count least, Count most) {
    const double number = parse_number(text);
    if (number != std::floor(number) || number < real(least) || number > real(most))
        throw BadInput(fmt::format("\"{}\" is not a whole number from {} to {}", text, least, format_count(most)));
    return {std::to_string(whole(number)), std::to_string(whole(number)), number};
}

Axis::Value switch_value(const std::string& text) {
    const std::string word = fmt::format(" {} ", boost::to_lower_copy(text));
    if (std::string_view(" true on yes + 1 ").find(word) != std::string_view::npos) return {"true", "true"};
    if (std::string_view(" false off no - 0 ").find(word) != std::string_view::npos) return {"false", "false"};
    throw BadInput(fmt::format("it is a switch, so it takes true or false, not \"{}\"", text));
}

/// Written as `java` wants it, however it was typed: 1.5g is 1536m, and 75% is 75.
Axis::Value flag_value(const std::string& flag, const std::string& text) {
    const FlagType type = type_of(flag);
    if (type == FlagType::boolean) return switch_value(text);
    if (type == FlagType::text) return {text, text};
    const std::optional<Quantity> quantity = quantity_in(text);
    const bool in_millis = flag.ends_with("Millis") && quantity && quantity->kind == Quantity::Kind::time;
    if (!quantity || quantity->kind == Quantity::Kind::rate || (quantity->kind == Quantity::Kind::time && !in_millis))
        throw BadInput(fmt::format("\"{}\" is not a number or a size", text));
    const double factor = in_millis ? 1000 : quantity->kind == Quantity::Kind::share ? 100 : 1;
    double number = factor == 1 ? quantity->value : std::round(quantity->value * factor * 1e6) / 1e6;
    if (quantity->kind == Quantity::Kind::size) number = std::floor(number);
    if (type == FlagType::decimal) return {fmt::format("{}", number), fmt::format("{}", number), number};
    if (number != std::floor(number)) throw BadInput(fmt::format("\"{}\" is not a whole number", text));
    const std::string plain = fmt::format("{:.0f}", number);
    const bool is_size = (is_size_option(flag) || flag.find("Size") != std::string::npos) && number > 0;
    return {is_size && number < real(unlimited) ? size_text(whole(number)) : plain, plain, number};
}

std::string flag_with(const std::string& flag, const std::string& value) {
    if (is_size_option(flag)) return fmt::format("-{}{}", flag, value);
    const FlagType type = type_of(flag);
    if (type == FlagType::boolean) return fmt::format("-XX:{}{}", value == "true" ? '+' : '-', flag);
    // JDK 8 takes a decimal flag only with a point.
    const bool lacks_point = type == FlagType::decimal && value.find('.') == std::string::npos;
    return fmt::format("-XX:{}={}{}", flag, value, lacks_point ? ".0" : "");
}

std::vector<std::string> every_value(const Axis& axis, const ScenarioFile& file) {
    std::vector<std::string> all;
    if (axis.kind == Kind::variant) return file.variants();
    if (axis.kind == Kind::jdk) {
        for (const int release : modelled_releases()) all.push_back(std::to_string(release));
    } else if (axis.kind == Kind::collector) {
        for (const CollectorName& collector : collector_names) all.emplace_back(collector.name);
    } else {
        all.emplace_back("all");
    }
    return all;
}

std::vector<std::string> values_in(const std::string& item, const Axis& axis, const ScenarioFile& file,
                                   std::size_t usual_count) {
    if (item.empty()) throw BadInput("a value is empty");
    if (RE2::FullMatch(item, R"(0\d\d\b.*)"))
        throw BadInput(fmt::format("\"{}\" looks like part of a number; commas part values, so write 2000", item));
    if (item == "all") return every_value(axis, file);
    const std::size_t dots = item.find("..");
    if (dots == std::string::npos) return {item};
    if (axis.kind == Kind::jdk) {
        const int first = parse_jdk(item.substr(0, dots)).feature;
        const int last = parse_jdk(item.substr(dots + 2)).feature;
        std::vector<std::string> releases = every_value(axis, file);
        std::erase_if(releases,
                      [&](const std::string& jdk) { return std::stoi(jdk) < first || std::stoi(jdk) > last; });
        if (releases.empty()) throw BadInput(fmt::format("no modelled JDK lies in {}", item));
        return releases;
    }
    const bool whole_numbers =
        axis.kind == Kind::flag ? type_of(split(axis.name, "+")[0]) != FlagType::decimal : axis.kind != Kind::parameter;
    return expand_range(item, usual_count, whole_numbers);
}

}  // namespace

Axis Axis::named(const std::string& name) { return {name, kind_of(name).value_or(Kind::parameter)}; }

Axis Axis::named(const std::string& name, const ScenarioFile& file) {
    const Node::Context context = file.context();
    if (context.parameters.contains(name)) return {name, Kind::parameter};
    const std::string bare = without_dashes(name);
    if (name.starts_with("-D")) return {bare, Kind::property};
    if (const std::optional<Kind> kind = kind_of(bare)) return {bare, *kind};
    std::vector<std::string> names;
    names.reserve(real_flags().size());
    for (const auto& parameter : context.parameters) names.push_back(parameter.first);
    for (const auto& axis : built_in_axes) names.emplace_back(axis.first);
    names.insert(names.end(), size_options.begin(), size_options.end());
    for (const RealFlag& flag : real_flags()) names.emplace_back(flag.name);
    for (const ModelledFlag& flag : flag_table) {
        if (flag.name.ends_with("." + bare)) throw BadInput(fmt::format("write the whole name, {}", flag.name));
    }
    throw BadInput(
        fmt::format("\"{:.60}\" is no flag, system property or parameter; {}", bare, spelling_hint(bare, names)));
}

Axis Axis::parse(const std::string& text, const ScenarioFile& file, std::size_t usual_count) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw BadInput(fmt::format("--vary: \"{:.60}\" is not NAME=a,b,c", text));
    const std::string name = boost::trim_copy(text.substr(0, equals));
    try {
        if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; }))
            throw BadInput("it holds a line break or another control character");
        Axis axis = named(name, file);
        std::set<std::string> seen;
        for (const std::string& item : split(text.substr(equals + 1), ",")) {
            for (const std::string& word : values_in(item, axis, file, usual_count)) {
                Value value = axis.value_of(word);
                if (seen.insert(value.plain).second) axis.values.push_back(std::move(value));
            }
            if (axis.values.size() > most_axis_values)
                throw BadInput(fmt::format("an axis may have {} values", format_count(most_axis_values)));
        }
        return axis;
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("--vary {:.60}: {}", name, error.what()));
    }
}

Axis::Value Axis::value_of(const std::string& text) const {
    if ((kind == Kind::flag || kind == Kind::property) && text == unset) return {text, text};
    switch (kind) {
        case Kind::flag: {
            const std::vector<std::string> flags = split(name, "+");
            for (const std::string& flag : flags) flag_value(flag, text);
            return flag_value(flags.front(), text);
        }
        case Kind::jdk: return {to_string(parse_jdk(text)), to_string(parse_jdk(text))};
        case Kind::collector: {
            const std::string collector(names_of(parse_collector(text)).name);
            return {collector, collector};
        }
        case Kind::variant: return {text, text};
        case Kind::cpus: return whole_value(text, 1, 4096);
        case Kind::seed: return whole_value(text, 0, 1'000'000'000'000'000);
        case Kind::memory: {
            const Bytes size = parse_size(text);
            if (size < 16 * mib) throw BadInput("the least is 16m; a size without k, m or g is in bytes");
            return {size_text(size), std::to_string(size), real(size)};
        }
        case Kind::duration: {
            const Duration time = parse_time(text);
            if (time == 0ns || time > longest_time) throw BadInput("it must be over 0 and ten years at most");
            return {text, text, seconds(time)};
        }
        case Kind::property:
        case Kind::parameter: break;
    }
    const std::optional<Quantity> quantity = quantity_in(text);
    return {text, text, quantity ? std::optional(quantity->value) : std::nullopt};
}

void Axis::apply(const Value& value, Setting& setting) const {
    Changes& changes = setting.changes;
    if ((kind == Kind::flag || kind == Kind::property) && value.text == unset) {
        std::ranges::move(targets(), std::back_inserter(setting.unset));
        return;
    }
    switch (kind) {
        case Kind::flag:
            for (const std::string& flag : split(name, "+")) setting.flags.push_back(flag_with(flag, value.text));
            break;
        case Kind::property: setting.flags.push_back(fmt::format("-D{}={}", name, value.text)); break;
        case Kind::parameter: changes.set.emplace_back(name, value.text); break;
        case Kind::jdk: changes.jdk = parse_jdk(value.text); break;
        case Kind::collector: setting.collector = parse_collector(value.text); break;
        case Kind::variant: changes.variant = value.text; break;
        case Kind::cpus: changes.cpus = static_cast<int>(*value.number); break;
        case Kind::memory: changes.memory = whole(*value.number); break;
        case Kind::duration: changes.duration = parse_time(value.text); break;
        case Kind::seed: changes.seed = static_cast<std::uint64_t>(*value.number); break;
    }
}

std::vector<std::size_t> Axis::in_order() const {
    std::vector<std::size_t> order;
    for (std::size_t position = 0; position < values.size(); ++position) {
        if (values[position].number && kind != Kind::seed) order.push_back(position);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t position) { return *values[position].number; });
    return order;
}

std::vector<std::string> Axis::targets() const {
    if (kind != Kind::flag) return {name};
    std::vector<std::string> flags = split(name, "+");
    for (std::string& flag : flags) {
        if (is_size_option(flag)) flag = flag_name(fmt::format("-{}", flag));
    }
    return flags;
}

void require_distinct(const std::vector<Axis>& axes) {
    std::set<std::string> seen;
    for (const Axis& axis : axes) {
        for (const std::string& target : axis.targets()) {
            if (!seen.insert(target).second)
                throw BadInput(fmt::format("--vary {}: {} is varied twice; list its values once", axis.name, target));
        }
    }
}

}  // namespace jvmsim
