// Do the engine's parts do what their closed forms say?

#include <bitset>
#include <cmath>

#include "sim/locks.hpp"
#include "sim/random.hpp"
#include "sim/range_set.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

Scenario queue(const std::string& activity, int cpus) {
    return scenario("8", "", R"("activities": {"a": {"count": 300000, "arrivals": "poisson", )" + activity + "}}",
                    cpus);
}

}  // namespace

TEST_CASE("a range set holds the same numbers as a bit set, after any changes") {
    Random random(1, 1);
    RangeSet ranges;
    std::bitset<64> bits;
    for (int change = 0; change < 3000; ++change) {
        const auto begin = static_cast<Count>(random() % 64);
        const Range range{begin, std::min<Count>(begin + static_cast<Count>(random() % 12), 64)};
        const bool adds = random() % 2 == 0;
        adds ? ranges.add(range) : ranges.remove(range);
        for (Count bit = range.begin; bit < range.end; ++bit) bits[static_cast<std::size_t>(bit)] = adds;
        REQUIRE(ranges.size() == bits.count());
        REQUIRE(ranges.size_within({begin, 64}) == (bits >> static_cast<std::size_t>(begin)).count());
    }
}

TEST_CASE("a histogram has the mean and quantiles of what went in") {
    Histogram draws;
    Random random(1, 2);
    for (int i = 0; i < 100'000; ++i) draws.add(scaled(10ms, random.exponential()));
    CHECK(seconds(draws.mean()) == near(0.010, 0.01));
    CHECK(seconds(draws.quantile(0.99)) == near(0.010 * std::log(100), 0.03));

    Histogram ramp;
    ramp.add_ramp(3s, 1s, 50);
    CHECK(ramp.mean() == 2s);
    CHECK(seconds(ramp.quantile(0.25)) == near(1.5, 0.001));
}

TEST_CASE("a rate curve's inverse undoes its integral, across gaps and repeats") {
    const RateCurve curve({{1s, 10}, {3s, 0}, {4s, 100}}, 5s);
    CHECK(curve.total_by(5s) == near(220, 1e-9));
    CHECK(curve.next_change(9500ms) == 10s);
    CHECK(seconds(curve.time_of(120)) == near(4, 1e-9));
    for (const double total : {0.5, 99.0, 121.0, 1234.5})
        CHECK(curve.total_by(curve.time_of(total)) == near(total, 1e-6));
    CHECK(curve.from(3500ms).total_by(6s) == near(curve.total_by(9500ms) - curve.total_by(3500ms), 1e-9));
    CHECK(RateCurve({{0s, 5}, {2s, 0}}).time_of(11) == never);
}

TEST_CASE("tasks share the CPUs equally, and a safepoint stops them but not their timers") {
    Scheduler scheduler(2);
    for (const TaskId task : {0, 1, 2, 3}) scheduler.compute(task, task == 0 ? 1s : 2s);
    scheduler.sleep_until(4, 5s);
    CHECK(seconds(scheduler.next_time()) == near(2, 1e-6));
    scheduler.run_until(scheduler.next_time());
    CHECK(scheduler.take_ready() == 0);
    scheduler.freeze_until(10s);
    CHECK(scheduler.take_ready() == 4);
    CHECK(seconds(scheduler.next_time()) == near(11.5, 1e-6));
}

TEST_CASE("a lock is handed on in the order it was asked for") {
    Locks locks(4);
    CHECK(locks.acquire(7, 2));
    CHECK_FALSE(locks.acquire(7, 0));
    CHECK_FALSE(locks.acquire(7, 3));
    CHECK(locks.acquire(8, 1));
    CHECK(locks.release(7) == 0);
    CHECK(locks.release(7) == 3);
    CHECK_FALSE(locks.release(7).has_value());
    CHECK(locks.acquire(7, 2));
}

TEST_CASE("both drivers give the closed-form latency of classic queues") {
    struct Classic {
        const char* activity;
        int cpus;
        double mean;
    };
    for (const Classic& classic : {
             // M/M/1: 1 / (mu - lambda)
             Classic{R"("rate": "700/s", "steps": [{"compute": "1ms", "distribution": "exponential"}])", 2, 1.0 / 300},
             // M/D/1, by Pollaczek and Khinchine
             Classic{R"("rate": "700/s", "steps": [{"compute": "1ms"}])", 2, 0.001 * (1 + 0.7 / (2 * 0.3))},
             // M/D/1 with a shared processor, where the distribution makes no difference
             Classic{R"("threads": 500, "rate": "700/s", "steps": [{"compute": "1ms"}])", 1, 1.0 / 300},
             // M/M/2: 1 / (mu (1 - rho^2))
             Classic{R"("threads": 2, "rate": "1400/s", "steps": [{"sleep": "1ms", "distribution": "exponential"}])", 1,
                     0.001 / 0.51},
         }) {
        CAPTURE(std::string(classic.activity));
        CHECK(figure(simulate(queue(classic.activity, classic.cpus)), "latency_mean_s") == near(classic.mean, 0.04));
        CHECK(figure(simulate(exactly(queue(classic.activity, classic.cpus))), "latency_mean_s") ==
              near(classic.mean, 0.04));
    }
}

}  // namespace jvmsim::testing
