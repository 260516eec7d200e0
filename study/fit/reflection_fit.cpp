#include "study/fit/reflection_fit.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "models/costs.hpp"
#include "study/fit/trial.hpp"

namespace jvmsim::fit {
namespace {

using evidence::Evidence;
using evidence::ThreadDumps;
using Doing = ThreadDumps::Doing;

constexpr double usual_jars = 50;

double accessors_in(const Evidence& evidence) {
    return real(std::max({evidence.jcmd.accessors, static_cast<Count>(evidence.dumps.traces.accessors.size()),
                          static_cast<Count>(evidence.application.traces.accessors.size())}));
}

/// A pool of threads that log exceptions or search for classes.
class Storm {
public:
    Storm(const Evidence& evidence, const Draft& start);

    [[nodiscard]] bool exists() const { return pool_ != nullptr || (rate_ && reflective_frames() > 0); }
    std::vector<Figure> fit(Draft& draft) const;
    [[nodiscard]] double methods() const { return layers_ * methods_per_layer_; }

private:
    /// The mean number of threads in a dump.
    [[nodiscard]] double threads(Doing doing) const {
        return pool_ != nullptr ? pool_->second[doing] / real(evidence_.dumps.dumps) : 0;
    }
    [[nodiscard]] double reflective_frames() const {
        // Beside generated accessors, the native ones are called too seldom to matter, as a launcher's main is.
        return (traces_.accessor_calls > 0 ? traces_.accessor_calls : traces_.other_calls) /
               std::max(traces_.count, 1.0);
    }
    [[nodiscard]] std::string innermost_step() const;
    [[nodiscard]] Draft with_activity(Draft draft, double search_factor) const;

    const Evidence& evidence_;
    const std::pair<const std::string, ThreadDumps::Pool>* pool_;
    const evidence::Traces& traces_;
    std::optional<double> rate_;
    bool logs_;
    double layers_;
    double methods_per_layer_;
    double size_;
    /// No thread is idle, so the rate is what they manage and not what arrives.
    bool saturated_;
    /// Each iteration's, in seconds.
    double compute_ = 0;
    double sleep_ = 0;
    double logging_factor_ = 1;
};

Storm::Storm(const Evidence& evidence, const Draft& start)
    : evidence_(evidence),
      pool_(evidence.dumps.troubled_pool()),
      traces_(pool_ != nullptr && evidence.application.traces.count == 0 ? pool_->second.traces
                                                                         : evidence.application.traces),
      rate_(evidence.application.rate(evidence.dumps.taken)),
      logs_(pool_ == nullptr || pool_->second.in_log4j > pool_->second.traces.count / 2),
      layers_(logs_ ? std::min(std::ceil(reflective_frames() - 0.3), 8.0) : 0),
      methods_per_layer_(std::max(std::round(real(std::ssize(traces_.accessors)) / std::max(layers_, 1.0)), 1.0)),
      size_(pool_ != nullptr
                ? std::reduce(pool_->second.samples.begin(), pool_->second.samples.end()) / real(evidence.dumps.dumps)
                : 50),
      saturated_(pool_ != nullptr && threads(Doing::idle) <= size_ / 20) {
    if (!logs_) rate_.reset();
    if (logs_ && layers_ < 1 && reflective_frames() > 0) layers_ = 1;
    // The profile's costs are for short stacks in a JVM that is warming up. In a warm one, logging to a file took about
    // this long for each frame.
    constexpr double per_frame = 1.2e-6;
    const Costs costs(profile_for(start.jvm.jdk), {});
    const double usual =
        (costs["log_event"] + costs["log_extended"] + layers_ * costs["log_extended_per_frame"]) * 1e-9;
    logging_factor_ = per_frame * std::max(traces_.frames / std::max(traces_.count, 1.0), 5.0) / usual;
    if (pool_ == nullptr) return;
    const double running = threads(Doing::searching) + threads(Doing::logging) + threads(Doing::computing);
    const double on_cpu = std::min(start.jvm.cpus / std::max(running, 1.0), 1.0);
    const double dumps = real(evidence.dumps.dumps);
    // In a storm few samples show anything but the lock, so that figure counts as two of them.
    constexpr double prior_samples = 2;
    const double logging_samples = threads(Doing::logging) * dumps;
    const double rate = rate_.value_or((logging_samples + 0.5) / dumps * on_cpu / (usual * logging_factor_));
    if (rate_) {
        logging_factor_ =
            (prior_samples + logging_samples) / (prior_samples / logging_factor_ + usual * dumps * rate / on_cpu);
    }
    compute_ = threads(Doing::computing) * on_cpu / rate;
    sleep_ = threads(Doing::waiting) / rate;
    rate_ = rate;
}

std::string Storm::innermost_step() const {
    const evidence::ClassPath& path = evidence_.class_path;
    if (!logs_)
        return fmt::format(R"({{ "find_class": "{}" }})",
                           path.nested || pool_->second.on_whole_loader > 0 ? "webapp" : "app");
    // What the log and the dumps show wins over a configuration that may not be the one in use.
    const evidence::ApplicationLog& log = evidence_.application;
    const bool searches = threads(Doing::blocked) + threads(Doing::searching) > 0;
    const std::string pattern = log.extended > 0 || searches ? "extended"
                                : log.traces.count > 0       ? "plain"
                                                             : path.pattern.value_or("unspecified");
    return fmt::format(R"({{ "log_exception": "{}"{} }})", pattern,
                       path.log4j ? fmt::format(R"(, "log4j": "{}")", *path.log4j) : "");
}

Draft Storm::with_activity(Draft draft, double search_factor) const {
    const evidence::ClassPath& path = evidence_.class_path;
    const bool whole_loader = pool_ != nullptr && pool_->second.on_whole_loader > pool_->second[Doing::blocked] / 2;
    const bool own_loader = path.nested || (pool_ != nullptr && pool_->second.on_whole_loader > 0);
    const char* const loader = own_loader ? "webapp" : "app";
    draft.loaders.push_back(fmt::format(R"("{}": {{ "jars": {}{} }})", loader,
                                        path.jars > 0 ? real(path.jars) : usual_jars,
                                        whole_loader ? R"(, "parallel_capable": false)" : ""));
    std::string step = innermost_step();
    for (auto layer = static_cast<int>(layers_); layer > 0; --layer) {
        draft.methods.insert(draft.methods.begin(), fmt::format(R"("layer{}": {{ "count": {}, "loader": "{}" }})",
                                                                layer, methods_per_layer_, loader));
        step = fmt::format(R"({{ "invoke": "layer{}", "steps": [{}] }})", layer, step);
    }
    Draft::Activity activity{
        logs_ ? "errors" : "class_searches",
        fmt::format("An iteration is one {}, with its share of the threads' other work. {}",
                    logs_ ? "logged exception" : "search for a class",
                    saturated_
                        ? "No thread was idle, so they run back to back. Give a \"rate\" for the load that arrives."
                        : "The rate is the evidence's."),
        {fmt::format(R"("threads": {}, "loader": "{}")", std::clamp(std::round(size_), 1.0, 10'000.0), loader)},
        {}};
    if (!saturated_)
        activity.settings.push_back(fmt::format(R"("rate": {}, "arrivals": "poisson")", rate_text(*rate_)));
    if (compute_ > 0) activity.steps.push_back(fmt::format(R"({{ "compute": {} }})", time_text(compute_)));
    if (sleep_ > 0) activity.steps.push_back(fmt::format(R"({{ "sleep": {} }})", time_text(sleep_)));
    activity.steps.push_back(step);
    draft.activities.push_back(std::move(activity));
    draft.costs.push_back(fmt::format(R"("logging_factor": {}, "search_factor": {}, "log_warm_up": "0s")",
                                      number_text(std::min(logging_factor_, 1e4)), number_text(search_factor)));
    return draft;
}

std::vector<Figure> Storm::fit(Draft& draft) const {
    const auto measure = [&](double search_factor) {
        const Metrics metrics = try_out(with_activity(draft, search_factor), std::max(20'000 / *rate_, 5.0)).metrics;
        const double elapsed = std::max(metrics["elapsed_s"].value_or(0), 1e-9);
        return std::pair(metrics["iterations"].value_or(0) / elapsed,
                         metrics["loader_blocked_s"].value_or(0) / elapsed);
    };
    // A dearer search lowers the rate of busy threads, and blocks more of those that have time to spare.
    const double blocked = threads(Doing::blocked);
    double least = std::log(0.02);
    double most = std::log(1e4);
    const bool seen = saturated_ ? blocked + threads(Doing::searching) > size_ / 10 : blocked > 0;
    for (int round = 0; seen && round < 11; ++round) {
        const double middle = (least + most) / 2;
        const auto [rate, waiting] = measure(std::exp(middle));
        ((saturated_ ? rate > *rate_ : waiting < blocked) ? least : most) = middle;
    }
    const double factor = seen ? std::exp((least + most) / 2) : 1;
    const auto [rate, waiting] = measure(factor);
    draft = with_activity(std::move(draft), factor);

    using enum MetricSpec::Unit;
    std::vector<Figure> figures;
    const bool rate_told = logs_ && evidence_.application.rate(std::nullopt);
    if (rate_told) figures.push_back({"exceptions_per_s", "exceptions a second", count, *rate_, rate});
    if (pool_ != nullptr) figures.push_back({"threads_blocked", "threads blocked on loaders", count, blocked, waiting});
    for (const auto& [name, unknown] : {std::pair{"reflection", layers_ == 0},
                                        {"error_rate", !rate_told},
                                        {"threads", pool_ == nullptr},
                                        {"jars", evidence_.class_path.jars == 0}}) {
        if (unknown) draft.unknown.emplace_back(name);
    }
    return figures;
}

}  // namespace

std::vector<Figure> fit_reflection(const Evidence& evidence, Draft& draft) {
    const Storm storm(evidence, draft);
    std::vector<Figure> figures;
    double accessors = accessors_in(evidence);
    if (storm.exists()) {
        figures = storm.fit(draft);
        accessors -= storm.methods();
    } else {
        draft.unknown.emplace_back(accessors > 0 ? "loader_waits" : "reflection");
    }
    if (accessors < 1) return figures;
    std::ranges::replace(draft.unknown, std::string("reflection"), std::string("loader_waits"));
    // Enough calls that each method gets its accessor, in the first tenth of the run.
    constexpr double calls_each = 20;
    draft.methods.push_back(fmt::format(R"("others": {{ "count": {} }})", std::min(accessors, 1e7)));
    draft.activities.push_back(
        {"reflection",
         "Methods that are called often enough to have an accessor class. How often is a guess.",
         {fmt::format(R"("count": {}, "rate": {})", accessors, rate_text(accessors * 10 / draft.duration))},
         {fmt::format(R"({{ "invoke": "others", "count": {} }})", calls_each)}});
    return figures;
}

double accessor_metadata(const Evidence& evidence) {
    constexpr double each = 2900;
    return accessors_in(evidence) * each;
}

}  // namespace jvmsim::fit
