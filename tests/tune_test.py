"""tune, as users call it. whatif_test.cpp holds it against dense grids."""

import shlex
import unittest

from whatif_support import InFolder, scenario

FLAGS = "-Xms1g -Xmx1g -XX:+UseSerialGC"


def paced(steps, flags=FLAGS, rate="100/s", duration="2min", **rest):
    return scenario(flags, [], duration=duration, **rest) | {"activities": {"work": {"rate": rate, "steps": steps}}}


# Sessions hold 100/s x 20 s x 50k = 98 MB, and more under more load.
SESSIONS = paced([{"allocate": "200k"}, {"allocate": "50k", "keep": "20s"}])
SMALLEST = ["--goal", "least memory with gc overhead under 5%", "--keep", "collector"]


class Tune(InFolder):
    def test_the_flags_give_what_was_predicted_on_any_number_of_threads(self):
        tuned = self.answer("tune", self.write(SESSIONS), *SMALLEST, "--jobs", "1")
        self.assertEqual(self.answer("tune", "s.json", *SMALLEST, "--jobs", "3"), tuned)
        self.assertTrue(98 << 20 < tuned["value"] < 200 << 20, tuned["value"])
        self.assertLess(tuned["after"]["gc_overhead"], 0.05)
        line = self.jvmsim("tune", "s.json", *SMALLEST).split("to paste\n")[1].splitlines()[0]
        self.write(SESSIONS | {"jvm": SESSIONS["jvm"] | {"flags": ""}}, "bare.json")
        self.assertEqual(self.answer("run", "bare.json", *shlex.split(line))["metrics"], tuned["after"])

    def test_the_margin_is_load_that_the_answer_really_bears(self):
        tuned = self.answer("tune", self.write(SESSIONS), *SMALLEST, "--margin", "30%")
        self.assertGreaterEqual(tuned["margin"], 0.3)

        def meets(load):
            self.write(paced(SESSIONS["activities"]["work"]["steps"], rate=f"{100 * load}/s"), "more.json")
            metrics = self.answer("run", "more.json", *tuned["changes"])["metrics"]
            return metrics["outcome"] == "completed" and metrics["gc_overhead"] < 0.05

        self.assertTrue(meets(1 + tuned["margin"]))
        self.assertFalse(meets(1.2 + tuned["margin"]))

    def test_it_picks_the_one_flag_that_matters_and_only_on_a_jdk_where_it_does(self):
        self.assertEqual(
            self.answer("tune", "native-reflection", "--keep", "collector")["changes"],
            ["-Dsun.reflect.inflationThreshold=2147483647"],
        )
        self.assertNotIn(
            "sun.reflect.inflationThreshold", self.answer("tune", "native-reflection", "--jdk", "21")["varied"]
        )

    def test_a_cap_is_raised_well_clear_of_the_need_but_not_without_bound(self):
        tuned = self.answer("tune", "larger-max-metaspace")
        (change,) = tuned["changes"]
        cap = int(change.removeprefix("-XX:MaxMetaspaceSize=").removesuffix("m")) << 20
        self.assertTrue(1.1 < cap / tuned["after"]["metaspace_peak_committed"] < 4, change)
        self.assertFalse(tuned["leak"])

    def test_no_flag_cures_a_leak(self):
        self.write(paced([{"allocate": "50k", "keep": "forever"}]))
        for goal, status in [("no OutOfMemoryError in 1 day", 1), ("no OutOfMemoryError in 10 min", 0)]:
            tuned = self.answer("tune", "s.json", "--goal", goal, "--max-runs", "60", status=status)
            self.assertTrue(tuned["leak"])
            self.assertIn("No flag can cure", tuned["finding"])

    def test_a_leak_too_slow_to_run_out_is_told_by_its_trend(self):
        self.write(paced([{"allocate": "1m"}, {"allocate": "16", "keep": "forever"}], flags="-Xmx64m -XX:+UseG1GC"))
        tuned = self.answer("tune", "s.json", "--vary", "Xmx=64m,128m", "--goal", "least heap with no OOM in 20 min")
        end = self.answer("run", "s.json", *tuned["changes"], "--duration", "1d")["metrics"]["elapsed_s"]
        self.assertAlmostEqual(tuned["fails_after_s"] / end, 1, delta=0.4)
        self.assertTrue(tuned["leak"])

    def test_a_long_horizon_is_searched_on_short_runs_and_confirmed_in_full(self):
        # The cache takes 14 hours to fill, so the short runs' smallest heap does not last.
        self.write(paced([{"allocate": "1m"}, {"allocate": "600", "keep": 500_000}], rate="10/s"))
        tuned = self.answer("tune", "s.json", *SMALLEST, "--goal", "no OutOfMemoryError in 30 days", "--max-runs", "60")
        self.assertLess(tuned["searched_s"], 30 * 86400)
        self.assertEqual((tuned["after"]["outcome"], tuned["after"]["elapsed_s"]), ("completed", 30 * 86400))
        self.assertGreater(tuned["value"], 500_000 * 600)
        self.assertFalse(tuned["leak"])

    def test_a_goal_out_of_reach_fails_and_says_how_near_it_came(self):
        text = self.jvmsim("tune", self.write(SESSIONS), "--limit", "memory < 50m", "--max-runs", "60", status=1)
        self.assertIn("No flags that were tried meet the goal", text)
        self.assertNotIn("to paste", text)

    def test_mistakes_are_named(self):
        for words, cause in [
            (["--goal", "least memroy"], "memory"),
            (["--goal", "fast"], "least memory"),
            (["--goal", "least memory and least cpu_s"], "one figure"),
            (["--goal", "least before.memory"], "flags could change"),
            (["--goal", "no OOM in 1d", "--duration", "2d"], "different times"),
            (["--vary", "seed=1,2"], "change the question"),
            (["--margin", "5"], "percentage"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.jvmsim("tune", self.write(SESSIONS), *words, status=2))


if __name__ == "__main__":
    unittest.main()
