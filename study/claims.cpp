#include "study/claims.hpp"

#include <fmt/format.h>

#include "models/flags/jdk_profile.hpp"
#include "study/quantities.hpp"
#include "study/sweep/setting.hpp"
#include "study/sweep/sweep.hpp"

namespace jvmsim {
namespace {

/// A smaller change than this is within the model's precision.
constexpr double real_change = 1.1;
constexpr std::size_t most_claims = 10'000;

std::vector<Node> one_or_many(const std::optional<Node>& node) {
    return !node ? std::vector<Node>{} : node->is_list() ? node->items() : std::vector{*node};
}

std::vector<Node> at_least_one(const Node& node) {
    std::vector<Node> items = one_or_many(node);
    if (items.empty()) node.fail("the list is empty, so nothing would be checked");
    return items;
}

/// One empty value if there is no such key.
template <class Value, class Read>
std::vector<std::optional<Value>> listed(const std::optional<Node>& list, const std::vector<Value>& all, Read read) {
    std::vector<std::optional<Value>> values;
    if (!list) return {std::nullopt};
    for (const Node& item : at_least_one(*list)) {
        for (const Value& value : item.text() == "all" ? all : std::vector<Value>{read(item)}) {
            if (std::ranges::count(values, value) == 0) values.emplace_back(value);
        }
    }
    return values;
}

std::vector<Platform> platforms_of(const Node& node, const ScenarioFile& file) {
    std::vector<JdkVersion> all_jdks;
    for (const int release : modelled_releases()) all_jdks.push_back({release});
    std::vector<CollectorKind> all_collectors(collector_names.size());
    std::ranges::transform(collector_names, all_collectors.begin(), &CollectorName::kind);
    const auto collectors =
        listed(node.find("collector"), all_collectors, [](const Node& item) { return item.parsed(parse_collector); });
    const Node::Context context = file.context();
    std::vector<Platform> platforms;
    for (const auto& jdk : listed(node.find("jdk"), all_jdks, [](const Node& item) { return item.jdk(); })) {
        const JdkVersion version = jdk ? *jdk : Node(context).at("jvm").at("jdk").jdk();
        for (const auto& collector : collectors) {
            if (!collector || has_collector(version, *collector)) platforms.push_back({jdk, collector});
        }
    }
    if (platforms.empty()) node.fail("none of these JDKs has any of these collectors, so nothing would be checked");
    return platforms;
}

class ClaimReader {
public:
    explicit ClaimReader(const ScenarioFile& file) : file_(file) {}

    void read_expect(const Node& node, bool is_price) {
        if (!node.is_object()) return add({expectation(node), {}, "", node.place(), is_price}, node);
        node.allow({"claim", "because", "jdk", "collector"});
        const std::optional<Node> because = node.find("because");
        for (const Platform& platform : platforms_of(node, file_)) {
            for (const Node& claim : at_least_one(node.at("claim")))
                add({expectation(claim), platform, because ? because->text() : "", claim.place(), is_price}, node);
        }
    }

    void read_advice(const Node& advice) {
        advice.allow({"lowers", "verdicts", "price"});
        if (std::ranges::count(file_.variants(), AdviceVerdict::advised) == 0)
            advice.fail("advice needs a variant named \"advised\", which follows it");
        for (const Node& node : at_least_one(advice.at("verdicts"))) {
            node.allow({"verdict", "because", "jdk", "collector"});
            const auto effect =
                static_cast<Effect>(node.at("verdict").choice({effect_names.begin(), effect_names.end()}, "verdict"));
            const AdviceVerdict verdict =
                advice.at("lowers").parsed([&](const std::string& text) { return AdviceVerdict(text, effect); });
            for (const Platform& platform : platforms_of(node, file_))
                add({verdict, platform, node.at("because").text(), node.place()}, node);
        }
        for (const Node& node : one_or_many(advice.find("price"))) read_expect(node, true);
    }

    std::vector<Claim> claims;

private:
    [[nodiscard]] Expectation expectation(const Node& node) const {
        return node.parsed([&](const std::string& text) { return Expectation(text, file_.variants()); });
    }

    void add(Claim claim, const Node& node) {
        if (claims.size() == most_claims)
            node.fail(fmt::format("a file may have {} claims in all", format_count(most_claims)));
        claims.push_back(std::move(claim));
    }

    const ScenarioFile& file_;
};

}  // namespace

std::string Platform::name() const {
    return fmt::format("{}{}{}", jdk ? "JDK " + to_string(*jdk) : "", jdk && collector ? ", " : "",
                       collector ? names_of(*collector).name : "");
}

AdviceVerdict::AdviceVerdict(const std::string& measure, Effect effect)
    : effect_(effect),
      text_(fmt::format("the advice {} ({})",
                        effect == Effect::no_effect ? "has no effect" : effect_names[static_cast<std::size_t>(effect)],
                        measure)) {
    const std::vector<std::string> variants{Changes::base};
    FormulaReader reader(measure, variants);
    measure_ = reader.sum();
    if (!reader.at_end()) reader.fail("write only the figure that the advice should lower");
    if (reader.readings().empty()) throw BadInput("it names no metric, so it checks nothing");
    for (const Reading& reading : reader.readings())
        readings_.insert(readings_.end(), {reading, {advised, reading.window}});
    readings_.insert(readings_.end(), {{Changes::base}, {advised}});
}

Expectation::Verdict AdviceVerdict::evaluate(const MetricSource& source) const {
    const auto tell = [&](Effect found, const std::string& from, const std::string& to) {
        const std::string other = fmt::format("{}: ", effect_names[static_cast<std::size_t>(found)]);
        return Expectation::Verdict{found == effect_,
                                    fmt::format("{}{} -> {}", found == effect_ ? "" : other, from, to)};
    };
    const Metrics& base = source({Changes::base});
    const Metrics& changed = source({advised});
    if (base.outcome == Outcome::vm_refused && changed.outcome == Outcome::vm_refused)
        return {false, "the JVM starts neither with the advice nor without"};
    if (!survived(base) || !survived(changed)) {
        const auto ending = [](const Metrics& run) {
            return run.outcome == Outcome::completed && !survived(run) ? "failed iterations" : name_of(run.outcome);
        };
        // An error that only comes later is not cured, but a JVM that starts is better than one that does not.
        const auto rank = [](const Metrics& run) {
            return survived(run) ? 2 : run.outcome != Outcome::vm_refused ? 1 : 0;
        };
        const int gain = rank(changed) - rank(base);
        return tell(gain > 0   ? Effect::holds
                    : gain < 0 ? Effect::harms
                               : Effect::no_effect,
                    std::string(ending(base)), std::string(ending(changed)));
    }
    const std::optional<double> from = measure_.value(source);
    const std::optional<double> to =
        measure_.value([&](const Reading& reading) -> const Metrics& { return source({advised, reading.window}); });
    if (!from || !to) return {false, Expectation::no_figure};
    const bool moves = std::abs(*to - *from) > (real_change - 1) * std::min(std::abs(*from), std::abs(*to));
    const MetricSpec::Unit unit = measure_.unit.value_or(MetricSpec::Unit::count);
    return tell(!moves        ? Effect::no_effect
                : *to < *from ? Effect::holds
                              : Effect::harms,
                format_metric(from, unit), format_metric(to, unit));
}

Expectation::Verdict Claim::evaluate(const MetricSource& source) const {
    return std::visit([&](const auto& kind) { return kind.evaluate(source); }, test);
}

const std::string& Claim::text() const {
    return std::visit([](const auto& kind) -> const std::string& { return kind.text(); }, test);
}

const std::vector<Reading>& Claim::readings() const {
    return std::visit([](const auto& kind) -> const std::vector<Reading>& { return kind.readings(); }, test);
}

std::vector<Claim> read_expectations(const ScenarioFile& file) {
    const Node::Context context = file.context();
    const Node root(context);
    ClaimReader reader(file);
    if (const auto advice = root.find("advice")) reader.read_advice(*advice);
    for (const Node& node : one_or_many(root.find("expect"))) reader.read_expect(node, false);
    return std::move(reader.claims);
}

}  // namespace jvmsim
