"""`inspect`, on logs recorded from real JVMs, as they are and as they reach an engineer."""

import gzip
import json
import random
import re
import unittest

from recorded import LOGS, RECORDED, Case, collections_in, text_of


class Reading(Case):
    def inspect(self, *paths, **options):
        return self.answer("inspect", *paths, **options)

    def figures(self, *paths, **options):
        answer = self.inspect(*paths, **options)
        return answer["pauses"], answer["metrics"]

    def test_counts_are_those_of_the_jvms_own_beans(self):
        for name, facts in RECORDED.items():
            if "runs" not in facts or facts["runs"][""]["outcome"] != "completed" or re.search("zgc|shen", name):
                continue
            with self.subTest(name):
                metrics = self.inspect(LOGS / f"{name}.log.gz")["metrics"]
                young, old = collections_in(facts["runs"][""])
                # The JVM may collect once more after it has printed the counts.
                self.assertIn(metrics["young_gcs"] - young, (0, 1))
                if "cms" not in name:
                    self.assertIn(metrics["full_gcs"] - old, (0, 1))

    def test_every_unified_pause_is_counted_with_its_time(self):
        for name in ("11-g1", "17-g1-churn", "17-serial-bare", "17-shenandoah", "17-zgc", "21-parallel", "25-zgc"):
            with self.subTest(name):
                millis = [float(each) for each in re.findall(r"Pause [A-Z].* (\d+\.\d+)ms$", text_of(name), re.M)]
                pauses, metrics = self.figures(LOGS / f"{name}.log.gz")
                self.assertEqual(pauses, len(millis))
                self.assertAlmostEqual(metrics["pause_total_s"], sum(millis) / 1000, places=6)

    def test_every_line_of_a_jvms_is_understood(self):
        for name, facts in RECORDED.items():
            if "runs" in facts and name not in ("8-parallel-stdout", "11-metaspace-full"):
                with self.subTest(name):
                    answer = self.inspect(LOGS / f"{name}.log.gz")
                    self.assertEqual(answer["examples_not_understood"], [])

    def test_the_applications_lines_are_counted_and_shown(self):
        answer = self.inspect(LOGS / "8-parallel-stdout.log.gz")
        self.assertEqual(
            answer["lines_not_understood"], len(re.findall(r"^(\[main|bean)", text_of("8-parallel-stdout"), re.M))
        )
        self.assertIn("[main] INFO", answer["examples_not_understood"][0]["text"])

    def test_what_a_log_cannot_tell_is_null(self):
        metrics = self.inspect(LOGS / "17-serial-bare.log.gz")["metrics"]
        self.assertIsNone(metrics["elapsed_s"])
        self.assertIsNone(metrics["metaspace_peak_used"])

    def test_a_log_reads_the_same_however_it_was_saved(self):
        changes = {
            "CRLF": lambda text: text.replace("\n", "\r\n"),
            "decimal commas": lambda text: re.sub(r"(?<![\d.])(\d+)\.(\d+)(?![\d.])", r"\1,\2", text),
            "no last line end": str.rstrip,
            "trailing spaces": lambda text: text.replace("\n", "  \n"),
            "byte order mark": lambda text: "\ufeff" + text,
            "blank lines": lambda text: text.replace("\n", "\n\n"),
        }
        for name in ("8-cms-ages", "8-g1-humongous", "11-g1"):
            expected = self.figures(LOGS / f"{name}.log.gz")
            self.assertEqual(self.figures("-", input=text_of(name)), expected)
            for how, change in changes.items():
                with self.subTest(f"{name}, {how}"):
                    self.assertEqual(self.figures(self.write("gc.log", change(text_of(name)))), expected)

    def test_a_rotated_set_in_any_order_is_one_log(self):
        for name, start in (("7-parallel", r"(?m)^(?=\d+\.\d+: \[GC)"), ("11-g1", r"(?m)^(?=.*gc,start.*Pause Young)")):
            pieces = re.split(start, text_of(name))
            third = len(pieces) // 3
            parts = ["".join(part) for part in (pieces[:third], pieces[third:-third], pieces[-third:])]
            files = [self.write(f"gc.log.{2 - number}", part) for number, part in enumerate(parts)]
            files[1].write_bytes(gzip.compress(parts[1].encode()))
            self.assertEqual(self.figures(files[2], files[0], files[1]), self.figures(LOGS / f"{name}.log.gz"))

    def test_several_starts_add_up(self):
        for name in ("8-parallel-churn", "8-parallel-stdout", "21-parallel"):
            answer = self.inspect(self.write("gc.log", text_of(name) * 3))
            self.assertEqual(
                (answer["jvm_starts"], answer["pauses"]), (3, 3 * self.figures(LOGS / f"{name}.log.gz")[0])
            )

    def test_a_thread_dump_in_the_log_is_no_exit(self):
        lines = text_of("7-parallel").splitlines(keepends=True)
        dump = text_of("storm-8-dumps", "txt").split("Full thread dump")[1]
        answer = self.inspect(self.write("out", "".join([*lines[:20], "Full thread dump", dump, "\n", *lines[20:]])))
        self.assertEqual((answer["jvm_starts"], answer["pauses"]), (1, self.figures(LOGS / "7-parallel.log.gz")[0]))

    def test_a_log_cut_anywhere_has_the_pauses_up_to_there(self):
        draw = random.Random(1)
        for name in ("8-cms-ages", "17-g1-churn"):
            text = text_of(name)
            cuts = sorted(draw.randrange(len(text) // 10, len(text)) for _ in range(8))
            counts = [self.inspect(self.write("gc.log", text[:cut]))["pauses"] for cut in [*cuts, len(text)]]
            self.assertEqual(counts, sorted(counts))
            self.assertLess(counts[0], counts[-1])

    def test_a_file_that_is_no_log_is_refused_with_the_cause(self):
        for text, cause in (
            ("", "empty"),
            (json.dumps({"a": 1}), "JSON"),
            ("hello\n", "-Xlog:gc"),
            ("a\0b", "not text"),
        ):
            self.assertIn(cause, self.refusal("inspect", self.write("file", text)))
        self.assertIn("thread dump", self.refusal("inspect", LOGS / "storm-8-dumps.txt.gz"))
        self.assertIn("No such file", self.refusal("inspect", "missing.log"))


class Diagnosis(Case):
    def findings(self, name):
        return {each["name"]: each for each in self.answer("inspect", LOGS / f"{name}.log.gz")["diagnosis"]}

    def test_each_trouble_is_named(self):
        for name, trouble, not_this in (
            ("8-parallel-churn", "threshold_storm", "class_leak"),
            ("8-parallel-churn", "class_churn", "heap_leak"),
            ("17-g1-churn", "class_churn", "class_leak"),
            ("8-class-leak", "class_leak", "class_churn"),
            ("11-metaspace-full", "metaspace_full", "class_churn"),
            ("8-cms-ages", "premature_promotion", "heap_leak"),
            ("8-g1-humongous", "humongous_churn", "heap_leak"),
            ("21-g1-explicit", "explicit_gc", "heap_leak"),
        ):
            with self.subTest(f"{name}, {trouble}"):
                self.assertIn(trouble, self.findings(name))
                self.assertNotIn(not_this, self.findings(name))

    def test_a_healthy_log_has_none(self):
        self.assertEqual(self.findings("21-parallel"), {})

    def test_a_leak_has_its_time_to_failure(self):
        answer = self.answer("inspect", LOGS / "8-serial-leak.log.gz")
        # The program keeps 137 arrays of 260 bytes in each of its 1,200 rounds, and a cache of 10 MB.
        leaked = 1200 * 137 * 260
        left = (96 * 2**20 - leaked - 10.4e6) / leaked * answer["metrics"]["elapsed_s"]
        self.assertAlmostEqual(self.findings("8-serial-leak")["heap_leak"]["time_to_failure_s"] / left, 1, delta=0.5)


if __name__ == "__main__":
    unittest.main()
