"""explain, jstat, jstack and loaders, as a student types them."""

import re
import subprocess
import unittest

from logs import shapes
from whatif_support import InFolder, scenario

COUNT_STATES = r'/java.lang.Thread.State/ {++state[$0]} END {for(key in state) print key,"\t",state[key]}'


class Jstat(InFolder):
    def test_the_columns_are_those_of_each_real_jdk(self):
        name = self.write(scenario("-Xmx256m", [{"allocate": "1m"}]))
        for jdk, real in shapes.recorded().items():
            for view, columns in real["jstat"].items():
                header, row = self.jvmsim("jstat", view, name, "10", "1", "--jdk", jdk).splitlines()
                self.assertEqual(header.split(), columns)
                self.assertEqual(len(row.replace("No GC", "none").split()), len(columns))

    def test_the_last_sample_has_the_runs_counts(self):
        metrics = self.answer("run", "03-high-water-mark")["metrics"]
        samples = self.answer("jstat", "03-high-water-mark", "10s")["samples"]
        self.assertEqual([sample["time_s"] for sample in samples], list(range(0, 301, 10)))
        last = samples[-1]
        self.assertEqual([last["YGC"], last["FGC"]], [metrics["young_gcs"], metrics["full_gcs"]])
        self.assertAlmostEqual(last["GCT"], metrics["pause_total_s"], delta=0.001)
        self.assertAlmostEqual(last["MU"], metrics["metaspace_peak_used"] / 1024, delta=1)
        for sample in samples:
            for space in ["S0", "S1", "E", "O", "M", "CCS"]:
                self.assertLessEqual(sample[space + "U"], sample[space + "C"])

    def test_a_cms_cycle_counts_as_two_full_gcs_until_there_is_a_column_for_it(self):
        words = ["01-generations", "--duration", "5min", "-XX:+UseConcMarkSweepGC"]
        for jdk, column in [("8", "FGC"), ("11", "CGC")]:
            metrics = self.answer("run", *words, "--jdk", jdk)["metrics"]
            self.assertGreater(metrics["concurrent_cycles"], 0)
            last = self.answer("jstat", *words, "1min", "--jdk", jdk)["samples"][-1]
            self.assertAlmostEqual(last[column], 2 * metrics["concurrent_cycles"], delta=1)

    def test_too_many_samples_are_refused(self):
        self.assertIn("longer INTERVAL", self.jvmsim("jstat", "04-unloading", "1ms", status=2))


class Jstack(InFolder):
    def test_awk_counts_nine_of_ten_threads_blocked_behind_one(self):
        dump = self.jvmsim("jstack", "log4j-load-test", "--at", "30s")
        counted = subprocess.run(["awk", COUNT_STATES], input=dump, capture_output=True, text=True, check=True).stdout
        self.assertEqual(
            dict(re.findall(r"State: (\w+).*\t (\d+)", counted)), {"BLOCKED": "9", "RUNNABLE": "1"}, counted
        )
        self.assertEqual(
            set(re.findall(r"\t- waiting to lock (<.*>)", dump)), set(re.findall(r"\t- locked (<.*>)", dump))
        )
        self.assertEqual(dump.count("\tat sun.reflect.GeneratedMethodAccessor1.invoke(Unknown Source)"), 10)

    def test_the_fix_leaves_native_frames_and_no_queue(self):
        dump = self.jvmsim("jstack", "log4j-load-test", "--variant", "native")
        self.assertIn("NativeMethodAccessorImpl.invoke0(Native Method)", dump)
        self.assertNotIn("BLOCKED", dump)

    def test_the_queue_comes_and_goes_with_the_outage(self):
        states = [self.answer("jstack", "07-loader-lock", "--at", at)["states"] for at in ["30s", "90s"]]
        self.assertEqual([sum(each.values()) for each in states], [220, 220])
        self.assertNotIn("BLOCKED", states[0])
        self.assertGreater(states[1]["BLOCKED"], 190)

    def test_a_name_cannot_break_the_format(self):
        odd = scenario("", []) | {"activities": {'a "b"\n$c. d': {"count": 9, "steps": [{"sleep": "1s"}]}}}
        dump = self.jvmsim("jstack", self.write(odd))
        self.assertRegex(dump, r'\n"a _b__\$c. d-1" #\d+ .*\n   java.lang.Thread.State: TIMED_WAITING \(sleeping\)\n')
        self.assertIn("\tat app.ABCD.run(ABCD.java)\n", dump)

    def test_a_time_after_the_end_is_refused(self):
        self.assertIn("--duration", self.jvmsim("jstack", "07-loader-lock", "--at", "1h", status=2))


class Loaders(InFolder):
    def test_the_lines_add_up_to_the_run(self):
        metrics = self.answer("run", "05-inflation")["metrics"]
        lines = self.jvmsim("loaders", "05-inflation", "--jcmd").splitlines()
        accessors = [line for line in lines if line.endswith("  sun.reflect.DelegatingClassLoader")]
        self.assertEqual(len(accessors), metrics["accessors_generated"])
        total = [int(word) for word in lines[-3].split()[2:]]
        rows = [[int(word) for word in line.split()[3:6]] for line in lines[1:-3]]
        self.assertEqual(total, [len(rows), *map(sum, zip(*rows, strict=True))])
        self.assertEqual(total[1], metrics["classes_peak"])
        self.assertEqual(total[3], metrics["metaspace_peak_used"])


class Explain(InFolder):
    def test_a_time_from_the_gc_log_picks_that_collection(self):
        self.jvmsim("run", "03-high-water-mark", "--gc-log", "gc.log")
        time = re.findall(r"([\d.]+): \[Full GC", (self.folder / "gc.log").read_text())[2]
        answers = self.answer("explain", "03-high-water-mark", "collections", "mark", "--at", time + "s")["answers"]
        self.assertEqual(
            [answer["headline"] for answer in answers[1:]],
            ["Full GC (Metadata GC Threshold)", "Mark raised after a collection"],
        )
        self.assertEqual({f"{answer['time_s']:.3f}" for answer in answers[1:]}, {time})

    def test_a_gc_log_is_never_said_to_have_no_lock_trouble(self):
        self.jvmsim("run", "01-generations", "--gc-log", "gc.log")
        self.assertEqual(
            self.answer("explain", "gc.log", "locks")["answers"][0]["headline"], "The evidence cannot tell"
        )
        self.assertIn("cannot tell", self.jvmsim("jstack", "gc.log", "-Dsun.reflect.noInflation=true", status=2))

    def test_an_unknown_topic_gets_the_nearest(self):
        self.assertIn('"locks"', self.jvmsim("explain", "service", "lock", status=2))


if __name__ == "__main__":
    unittest.main()
