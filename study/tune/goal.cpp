#include "study/tune/goal.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "study/quantities.hpp"
#include "study/scenario_file/node.hpp"

namespace jvmsim {
namespace {

/// Everyday words, and what they are in the language of `expect`.
constexpr std::array<std::pair<const char*, const char*>, 14> words{{
    {R"(\bthe\b)", ""},
    {R"(\b(?:with|and|while|subject to)\b|&&|, )", ";"},
    {R"(\b(?:at most|no more than)\b)", "<="},
    {R"(\bat least\b)", ">="},
    {R"(\b(?:under|below|less than)\b)", "<"},
    {R"(\b(?:over|above|more than)\b)", ">"},
    {R"(\bp99(?: latency)?\b)", "latency_p99_s"},
    {R"(\b(?:mean )?latency\b)", "latency_mean_s"},
    {R"(\b(?:longest |max )?pauses?\b)", "pause_max_s"},
    {R"(\b(?:gc )?overhead\b)", "gc_overhead"},
    {R"(\bthroughput\b)", "iterations / elapsed_s"},
    {R"(\bheap\b)", "heap_peak_committed"},
    {R"(\bno full gcs?\b)", "full_gcs == 0"},
    {R"(\bno (?:OutOfMemoryErrors?|OOMs?)\b)", "outcome == completed"},
}};

const std::vector<std::string>& variants() {
    static const std::vector<std::string> names{Goal::after, "before", "base"};
    return names;
}

void add_measure(Goal& goal, const std::string& text, bool maximises) {
    if (goal.measure) throw BadInput("there can be one figure to make least or most; make the other a limit");
    FormulaReader reader(text, variants());
    goal.measure = reader.sum();
    if (!reader.at_end()) reader.fail("a limit follows after \"with\"");
    if (std::ranges::count(reader.readings(), Goal::after, &Reading::variant) == 0)
        throw BadInput("it names no metric that flags could change");
    goal.measure_text = text;
    goal.maximises = maximises;
    goal.readings.insert(goal.readings.end(), reader.readings().begin(), reader.readings().end());
}

void add_clause(Goal& goal, std::string clause) {
    std::string time;
    if (RE2::FullMatch(std::string(clause), R"((?i)(.*?)\s*\b(?:in|for) (\d.*))", &clause, &time)) {
        goal.horizon = parse_time(time);
        if (goal.horizon == 0ns || goal.horizon > longest_time)
            throw BadInput("it must be over 0 and ten years at most");
    }
    std::string figure;
    if (RE2::FullMatch(clause, R"((?i)(?:least|lowest|smallest|shortest|fewest|min|minimi[sz]e)\s+(.*))", &figure))
        return add_measure(goal, figure, false);
    if (RE2::FullMatch(clause, R"((?i)(?:most|highest|max|maximi[sz]e)\s+(.*))", &figure))
        return add_measure(goal, figure, true);
    if (clause.empty()) return;
    if (!RE2::PartialMatch(clause, "[<>=]|within"))
        throw BadInput("write a goal as \"least memory\", and a limit as \"latency_p99_s < 50ms\"");
    const Expectation& limit = goal.limits.emplace_back(clause, variants());
    if (limit.expects_failure()) throw BadInput("tune looks only at settings that survive");
    goal.readings.insert(goal.readings.end(), limit.readings().begin(), limit.readings().end());
}

}  // namespace

void Goal::add(const std::string& text) {
    std::string plain = text;
    for (const auto& [pattern, meaning] : words) RE2::GlobalReplace(&plain, std::string("(?i)") + pattern, meaning);
    std::vector<std::string> clauses;
    for (std::string& clause : boost::split(clauses, plain, boost::is_any_of(";"))) {
        boost::trim(clause);
        try {
            add_clause(*this, clause);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("\"{:.80}\": {}", clause, error.what()));
        }
    }
}

std::string Goal::text() const {
    return measure ? fmt::format("{} {}", maximises ? "most" : "least", measure_text) : "meet the limits";
}

}  // namespace jvmsim
