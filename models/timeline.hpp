#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "models/events.hpp"

namespace jvmsim {

/// The JVM's clock, and the observers who hear what happens on it.
///
/// The driver moves the clock while the application runs, and a pause moves it on. The work of a leap is done at the
/// leap's end, and is spread back over `stretch()`.
class Timeline {
public:
    Timeline(Duration end, std::vector<Observer*> observers) : end_(end), observers_(std::move(observers)) {}

    [[nodiscard]] Duration now() const { return now_; }
    [[nodiscard]] Duration end() const { return end_; }
    [[nodiscard]] bool over() const { return now_ >= end_; }
    [[nodiscard]] Span stretch() const { return stretch_; }

    void move_to(Duration time) { leap({time, time}); }
    void leap(Span stretch) {
        stretch_ = stretch;
        now_ = stretch.to;
    }

    /// Stops the application's threads for a time.
    void stop_the_world(Duration length, const Event& reason) {
        emit({now_, now_ + length}, reason);
        now_ += length;
        if (stretch_.length() == 0ns) stretch_ = {now_, now_};
    }

    void emit(const Event& event) const { emit({now_, now_}, event); }
    void spread(const Event& event) const { emit(stretch_, event); }
    void emit(Span when, const Event& event) const {
        for (Observer* observer : observers_) observer->on(when, event);
    }

private:
    Duration now_{};
    Duration end_;
    Span stretch_;
    std::vector<Observer*> observers_;
};

}  // namespace jvmsim
