#include "study/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <utility>

#include "study/bad_input.hpp"

namespace jvmsim {
namespace {

struct Unit {
    /// Each between spaces.
    std::string_view names;
    double value;
};

constexpr std::array<Unit, 5> size_units{{{" b byte bytes ", 1},
                                          {" k kb ki kib ", 0x1p10},
                                          {" m mb mi mib ", 0x1p20},
                                          {" g gb gi gib ", 0x1p30},
                                          {" t tb ti tib ", 0x1p40}}};

constexpr std::array<Unit, 8> time_units{{{" ns ", 1e-9},
                                          {" us µs μs ", 1e-6},
                                          {" ms msec millis ", 1e-3},
                                          {" s sec secs second seconds ", 1},
                                          {" min mins minute minutes ", 60},
                                          {" h hr hrs hour hours ", 3600},
                                          {" d day days ", 86'400},
                                          {" w week weeks ", 604'800}}};

template <class Units>
std::optional<double> unit_in(const Units& units, std::string_view name) {
    const std::string word = fmt::format(" {} ", boost::to_lower_copy(std::string(name), std::locale::classic()));
    const auto found =
        std::ranges::find_if(units, [&](const Unit& unit) { return unit.names.find(word) != std::string_view::npos; });
    return found == units.end() ? std::nullopt : std::optional(found->value);
}

/// Numbers and the words after them, with spaces of any kind left out.
class Scanner {
public:
    explicit Scanner(std::string_view text) : original_(text), text_(text) {
        if (text.size() > 100) fail("is too long for a quantity");
        for (const char* blank : {"\t", "\u00a0", "\u2009", "\u202f"}) boost::replace_all(text_, blank, " ");
        const auto digit_at = [&](std::size_t at) { return at < text_.size() && text_[at] >= '0' && text_[at] <= '9'; };
        for (std::size_t at = 1; at < text_.size(); ++at) {
            const bool splits = text_[at] == ' ' && digit_at(at - 1) && digit_at(text_.find_first_not_of(' ', at));
            const bool thousands = digit_at(at + 1) && digit_at(at + 2) && digit_at(at + 3) && !digit_at(at + 4);
            if (splits && !thousands) fail("has two numbers in a row");
        }
        std::erase_if(text_, [](char letter) { return letter == ' ' || letter == '_'; });
    }

    [[nodiscard]] bool done() const { return at_ == text_.size(); }

    [[noreturn]] void fail(std::string_view why) const { throw BadInput(fmt::format("\"{:.60}\" {}", original_, why)); }

    double number(std::string_view expected) {
        drop_thousands_separators();
        double value = 0;
        const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error != std::errc{} || !std::isfinite(value)) fail(fmt::format("is not {}", expected));
        if (value < 0) fail("is negative");
        at_ = static_cast<std::size_t>(end - text_.data());
        return value;
    }

    std::string word() {
        const std::size_t end = std::min(text_.find_first_of("0123456789", at_), text_.size());
        const std::size_t begin = std::exchange(at_, end);
        return text_.substr(begin, end - begin);
    }

    std::string rest() { return text_.substr(std::exchange(at_, text_.size())); }

private:
    void drop_thousands_separators() {
        const auto digits_from = [&](std::size_t at) {
            return std::min(text_.find_first_not_of("0123456789", at), text_.size());
        };
        for (std::size_t end = digits_from(at_); end > at_ && end < text_.size() && text_[end] == ',';
             end = digits_from(end)) {
            if (digits_from(end + 1) != end + 4 || text_[at_] == '0') fail("has a decimal comma; write a point");
            text_.erase(end, 1);
        }
    }

    std::string original_;
    std::string text_;
    std::size_t at_ = 0;
};

std::string three_digits(double value) {
    return fmt::format("{:.{}f}", value, value >= 99.95 || value == std::floor(value) ? 0 : value >= 9.995 ? 1 : 2);
}

}  // namespace

std::optional<double> size_unit(std::string_view unit) { return unit_in(size_units, unit); }
std::optional<double> time_unit(std::string_view unit) { return unit_in(time_units, unit); }

Bytes parse_size(std::string_view text) {
    Scanner scanner(text);
    const double number = scanner.number("a size, such as 512m");
    const std::string unit = scanner.rest();
    const std::optional<double> factor = unit.empty() ? 1 : size_unit(unit);
    if (!factor) scanner.fail("is not a size; the units are k, m, g and t");
    if (unit.empty() && number != std::floor(number)) scanner.fail("is not a whole number of bytes; add k, m or g");
    return whole(number * *factor);
}

Duration parse_time(std::string_view text) {
    Scanner scanner(text);
    double total = 0;
    for (bool first = true; first || !scanner.done(); first = false) {
        const double number = scanner.number("a time, such as 200ms");
        const std::string unit = scanner.word();
        const std::optional<double> factor = unit.empty() && number == 0 ? 0 : time_unit(unit);
        if (unit == "m" || unit == "M") scanner.fail("could be minutes or milliseconds; write min or ms");
        if (!factor) scanner.fail("needs a unit of time: us, ms, s, min, h or d");
        total += number * *factor;
    }
    return from_seconds(total);
}

double parse_rate(std::string_view text) {
    Scanner scanner(text);
    const double number = scanner.number("a rate, such as 2000/s");
    std::string unit = boost::to_lower_copy(scanner.rest(), std::locale::classic());
    if (unit == "rps" || unit == "qps" || unit == "tps") unit = "/s";
    for (const char* noun : {"requests", "req", "ops"}) boost::erase_first(unit, noun);
    boost::replace_first(unit, "per", "/");
    if (unit.empty() && number == 0) return 0;
    if (unit == "/m") scanner.fail("could be per minute or per millisecond; write /min or /ms");
    const std::optional<double> period = unit.starts_with('/') ? time_unit(unit.substr(1)) : std::nullopt;
    if (!period) scanner.fail("is not a rate; the units are /s, /min and /h");
    return number / *period;
}

double parse_number(std::string_view text) {
    Scanner scanner(text);
    const double number = scanner.number("a number");
    const std::string unit = scanner.rest();
    if (!unit.empty() && unit != "%") scanner.fail("is not a number");
    return unit.empty() ? number : number / 100;
}

JdkVersion parse_jdk(std::string_view text) {
    std::string rest = boost::to_lower_copy(std::string(text), std::locale::classic());
    for (const char* noise : {"openjdk", "jdk", "java", " "}) boost::erase_all(rest, noise);
    if (rest.starts_with('-')) rest.erase(0, 1);
    rest = rest.substr(0, rest.find_first_of("+-"));
    if (rest.starts_with("1.")) rest.erase(0, 2);
    std::vector<int> parts;
    const char* const last = rest.data() + rest.size();
    for (const char* at = rest.data(); parts.empty() || at != last;) {
        if (!parts.empty() && (*at == '.' || *at == 'u' || *at == '_')) ++at;
        const auto [end, error] = std::from_chars(at, last, parts.emplace_back());
        if (error != std::errc{} || parts[0] < 6 || parts[0] > 99) {
            throw BadInput(fmt::format("\"{:.60}\" is not a JDK; write 8, \"8u25\" or \"17.0.15\"", text));
        }
        at = end;
    }
    if (parts.size() >= 3) return {parts[0], parts[2]};
    return parts.size() == 2 && rest.find('u') != std::string::npos ? JdkVersion{parts[0], parts[1]}
                                                                    : JdkVersion{parts[0]};
}

std::string format_size(Bytes size) {
    constexpr std::array<std::string_view, 5> names{"B", "KB", "MB", "GB", "TB"};
    double value = real(size);
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < names.size(); ++unit) value /= 1024;
    return fmt::format("{} {}", three_digits(value), names[unit]);
}

std::string format_time(Duration time) {
    const double value = seconds(time);
    if (time == 0ns) return "0 s";
    if (time < 1us) return fmt::format("{} ns", time.count());
    if (time < 1ms) return three_digits(ratio(time, 1us)) + " us";
    if (time < 1s) return three_digits(ratio(time, 1ms)) + " ms";
    if (time < 180s) return three_digits(value) + " s";
    if (time < 2h) return three_digits(ratio(time, 1min)) + " min";
    return time < 72h ? three_digits(ratio(time, 1h)) + " h" : three_digits(ratio(time, 24h)) + " d";
}

std::string format_count(Count count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string format_count(Count count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", format_count(count), count == 1 ? one : many);
}

std::string format_metric(std::optional<double> value, MetricSpec::Unit unit) {
    if (!value) return "-";
    if (*value < 0) return fmt::format("-{}", format_metric(-*value, unit));
    switch (unit) {
        case MetricSpec::Unit::bytes: return format_size(whole(*value));
        case MetricSpec::Unit::seconds: return format_time(from_seconds(*value));
        case MetricSpec::Unit::share: return three_digits(*value * 100) + "%";
        case MetricSpec::Unit::count: break;
    }
    return *value == std::floor(*value) || *value >= 1000 ? format_count(whole(*value + 0.5))
                                                          : fmt::format("{:.3g}", *value);
}

std::string format_range(std::optional<double> least, std::optional<double> most, MetricSpec::Unit unit) {
    const std::string from = format_metric(least, unit);
    const std::string to = format_metric(most, unit);
    return from == to ? from : fmt::format("{} to {}", from, to);
}

}  // namespace jvmsim
