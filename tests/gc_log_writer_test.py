"""run --gc-log: its lines against those of real JVMs, and its counts against the run's."""

import itertools
import re
import unittest

from logs import shapes
from whatif_support import InFolder

COUNTS = ["young_gcs", "full_gcs", "concurrent_cycles", "metadata_gcs"]
COLLECTORS = {
    7: ["Serial", "Parallel", "ConcMarkSweep", "G1"],
    8: ["Serial", "Parallel", "ConcMarkSweep", "G1"],
    11: ["Serial", "Parallel", "ConcMarkSweep", "G1", "Z"],
    17: ["Serial", "Parallel", "G1", "Z", "Shenandoah"],
    21: ["Serial", "Parallel", "G1", "Z", "Shenandoah"],
    25: ["Serial", "Parallel", "G1", "Z", "Shenandoah"],
}


def workload(flags, steps):
    return {
        "jvm": {"jdk": 8, "flags": flags, "cpus": 2},
        "duration": "12s",
        "classes": {"script": {"size": "3k"}},
        "activities": {"work": {"threads": 2, "rate": "1000/s", "steps": steps}},
    }


BUSY = workload(
    "-Xms100m -Xmx200m",
    [
        {"allocate": "200k"},
        {"allocate": "20k", "keep": "2s"},
        {"define": "script", "loader": "new"},
        {"allocate": "3m", "object_size": "3m", "every": 300},
        {"system_gc": True, "every": 9000},
    ],
)
LEAKING = workload(
    "-Xmx64m", [{"allocate": "600k"}, {"allocate": "16k", "keep": "1s"}, {"allocate": "8k", "keep": "forever"}]
)

UNRECORDED = re.compile(
    # The header says that the log is simulated, and the remark leaves out its steps.
    r"jvmsim|^CommandLine flags|CMS Final Remark"
    # Failures that the recorded runs did not meet on every JDK.
    r"|--\[PSYoungGen|DefNew \(promotion failed|Promotion failed|mode interrupted|Pause Full( 0|$)|Implicit GC request"
)


class GcLog(InFolder):
    def log(self, *words):
        metrics = self.answer("run", *words, "--gc-log", "gc.log")["metrics"]
        return metrics, (self.folder / "gc.log").read_text()

    def test_every_collector_writes_real_lines_that_add_up_to_the_run(self):
        real = shapes.recorded()
        for scenario, (jdk, collectors) in itertools.product([BUSY, LEAKING], COLLECTORS.items()):
            for collector in collectors:
                with self.subTest(jdk=jdk, collector=collector, leaking=scenario is LEAKING):
                    flags = ["-XX:+UnlockExperimentalVMOptions", f"-XX:+Use{collector}GC"]
                    metrics, log = self.log(self.write(scenario), "--jdk", str(jdk), *flags)
                    written = {shapes.shape(line) for line in set(re.sub(r"\d{2,}", "1", log).splitlines())}
                    unknown = {line for line in written - set(real[str(jdk)]["log"]) if not UNRECORDED.search(line)}
                    self.assertEqual(unknown, set())

                    read = self.answer("inspect", "gc.log")
                    self.assertGreater(read["pauses"], 3)
                    self.assertEqual(read["lines_not_understood"], 0)
                    self.assertEqual([read["metrics"][name] for name in COUNTS], [metrics[name] for name in COUNTS])
                    # A log rounds each pause, and does not cut off the one at the end.
                    slack = read["pauses"] * 1e-6 + (metrics["pause_max_s"] if metrics["outcome"] == "completed" else 0)
                    self.assertAlmostEqual(read["metrics"]["pause_total_s"], metrics["pause_total_s"], delta=slack)

    def test_a_log_of_full_gcs_alone_still_tells_their_cause(self):
        churn = workload("-Xmx1g -Xms1g -XX:+UseSerialGC", [{"define": "script", "loader": "new"}])
        metrics, _ = self.log(self.write(churn))
        self.assertEqual(metrics["young_gcs"], 0)
        self.assertEqual(self.answer("inspect", "gc.log")["metrics"]["metadata_gcs"], metrics["full_gcs"])

    def test_time_never_runs_backwards(self):
        for flags in [
            "-XX:+UseConcMarkSweepGC --jdk 11",
            "-XX:+UseG1GC --jdk 21",
            "-XX:+UseZGC --jdk 25",
            "-XX:+UseG1GC",
        ]:
            _, log = self.log(self.write(BUSY), *flags.split())
            times = [float(time) for time in re.findall(r"^\[?(\d+\.\d{3})[:s]", log, re.MULTILINE)]
            self.assertGreater(len(times), 20)
            self.assertEqual(times, sorted(times), flags)

    def test_a_full_gc_is_printed_inside_the_scavenge_that_led_to_it(self):
        _, log = self.log(self.write(LEAKING), "-XX:+UseSerialGC")
        self.assertRegex(log, r"\[GC \(Allocation Failure\) [\d.]+: \[DefNew[^]]+\][\d.]+: \[Tenured: ")

    def test_writing_the_log_changes_no_result(self):
        self.assertEqual(self.log(self.write(BUSY))[0], self.answer("run", "s.json")["metrics"])

    def test_it_replaces_its_own_log_and_no_other_file(self):
        for jdk in ["8", "11", "21", "8"]:
            self.log(self.write(BUSY), "--jdk", jdk)
        real = "0.322: [GC (Allocation Failure) 18139K->1423K(63360K), 0.0009563 secs]\n"
        (self.folder / "gc.log").write_text(real)
        self.assertIn("not replaced", self.jvmsim("run", "s.json", "--gc-log", "gc.log", status=2))
        self.assertEqual((self.folder / "gc.log").read_text(), real)
        self.assertIn("is a folder", self.jvmsim("run", "s.json", "--gc-log", ".", status=2))

    def test_a_killed_jvm_prints_no_heap(self):
        pod = BUSY | {"jvm": BUSY["jvm"] | {"container_limit": "100m"}}
        metrics, log = self.log(self.write(pod))
        self.assertEqual(metrics["outcome"], "container_killed")
        self.assertNotIn("\nHeap\n", log)


if __name__ == "__main__":
    unittest.main()
