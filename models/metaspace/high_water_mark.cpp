#include "models/metaspace/high_water_mark.hpp"

namespace jvmsim {

MarkMoved HighWaterMark::move(MarkMoved::Rule rule, Bytes by, Bytes committed) {
    mark_ += by;
    return {rule, mark_ - by, mark_, committed};
}

std::optional<MarkMoved> HighWaterMark::expand_for(Bytes request, Bytes committed) {
    const Bytes needed = align_up(request, rules_.alignment);
    Bytes step = needed + rules_.small_step;
    if (needed <= rules_.large_step) step = rules_.large_step;
    if (needed <= rules_.small_step) step = rules_.small_step;
    if (mark_ + step > rules_.cap) return std::nullopt;
    return move(MarkMoved::Rule::expanded, step, committed);
}

std::optional<MarkMoved> HighWaterMark::resize_after_collection(Bytes committed) {
    const auto bounded = [&](double free) {
        return std::max(rules_.first, std::min(rules_.cap, capacity_with_free(committed, free)));
    };
    const Bytes least = bounded(rules_.least_free);
    const Bytes most = bounded(rules_.most_free);
    if (mark_ > most) {
        const Bytes shrink = align_down(damper_.next(mark_ - most), rules_.alignment);
        if (shrink < rules_.small_step) return std::nullopt;
        return move(MarkMoved::Rule::too_much_free, -shrink, committed);
    }
    damper_.reset();
    const Bytes growth = align_up(least - mark_, rules_.alignment);
    if (growth < rules_.small_step) return std::nullopt;
    return move(MarkMoved::Rule::too_little_free, growth, committed);
}

}  // namespace jvmsim
