"""sweep and merge, as users call them."""

import csv
import os
import pty
import shlex
import signal
import subprocess
import time
import unittest

from whatif_support import JVMSIM, InFolder, scenario

GARBAGE = scenario("-Xmx256m -XX:+UseSerialGC", [{"allocate": "${size}"}], parameters={"size": "1m"})
CLASSES = scenario(
    "-Xms256m -Xmx256m",
    [{"define": "bean", "loader": "app"}],
    count=6000,
    classes={"bean": {"methods": 30, "code": 64}},
)
GRID = ["--vary", "Xmn=8m..64m:+8m", "--vary", "size=100k,1m,2m"]


class Axes(InFolder):
    def values(self, axis):
        points = self.answer("sweep", self.write(GARBAGE), "--vary", axis)["points"]
        return [next(iter(point["values"].values())) for point in points]

    def test_lists_and_ranges(self):
        for axis, values in {
            "Xmx=1g,256m,1.5g": [1 << 30, 256 << 20, 1536 << 20],
            "Xmx=1g..4g:4": [n << 30 for n in (1, 2, 3, 4)],
            "Xmx=1g..2g:+512m": [n << 29 for n in (2, 3, 4)],
            "Xmx=4g..1g:x2": [n << 30 for n in (4, 2, 1)],
            "-XX:SoftRefLRUPolicyMSPerMB=1..1000:4:log": [1, 10, 100, 1000],
            "MaxTenuringThreshold=1..4": [1, 2, 3, 4],
            "DisableExplicitGC=on,off": [True, False],
            "sun.reflect.inflationThreshold=0,15": [0, 15],
            "jdk=11..21": [11, 17, 21],
            "collector=G1,serial": ["g1", "serial"],
            "size=1k..3k:3": ["1k", "2k", "3k"],
        }.items():
            with self.subTest(axis):
                self.assertEqual(self.values(axis), values)

    def test_mistakes_are_named(self):
        for axis, cause in {
            "MaxMetaspaceSiz=1g": "MaxMetaspaceSize",
            "Xmx=1g..4s": "unit",
            "Xmx=0..1g:log": "above 0",
            "Xmx=1g,,2g": "empty",
            "NewRatio=2,000": "commas",
            "collector=g2": "g1",
            "DisableExplicitGC=2": "true or false",
        }.items():
            with self.subTest(axis):
                self.assertIn(cause, self.jvmsim("sweep", self.write(GARBAGE), "--vary", axis, status=2))

    def test_a_grid_past_the_limit_is_refused_with_its_size(self):
        axes = [f"--vary={name}=1..200:+1" for name in ("NewRatio", "SurvivorRatio", "GCTimeRatio")]
        self.assertIn("8,000,000", self.jvmsim("sweep", self.write(GARBAGE), *axes, status=2))


class Points(InFolder):
    def test_each_point_is_the_run_with_those_flags_and_the_last_axis_is_fastest(self):
        points = self.answer("sweep", self.write(GARBAGE), "--vary", "Xmn=32m,8m", "--vary", "size=2m,1m")["points"]
        settings = [(young, size) for young in ("32m", "8m") for size in ("2m", "1m")]
        for point, (young, size) in zip(points, settings, strict=True):
            run = self.answer("run", "s.json", f"-Xmn{young}", "--set", f"size={size}")
            self.assertEqual(point["metrics"], run["metrics"])

    def test_any_number_of_threads_gives_the_same_bytes(self):
        call = ["sweep", self.write(GARBAGE), *GRID, "--json", "--jobs"]
        self.assertEqual(len({self.jvmsim(*call, jobs) for jobs in ("1", "2", "7")}), 1)

    def test_a_jvm_that_would_not_start_is_one_row(self):
        points = self.answer("sweep", self.write(GARBAGE), "--vary", "collector=cms", "--vary", "jdk=11,17")["points"]
        self.assertEqual([point["metrics"]["outcome"] for point in points], ["completed", "vm_refused"])

    def test_a_sobol_sample_visits_each_step_of_each_axis_once(self):
        axes = ["--vary", "Xmn=8m..128m:+8m", "--vary", "SurvivorRatio=1..16", "--vary", "NewRatio=1..16"]
        points = self.answer("sweep", self.write(GARBAGE), *axes, "--samples", "16")["points"]
        for name in ("Xmn", "SurvivorRatio", "NewRatio"):
            self.assertEqual(len({point["values"][name] for point in points}), 16)

    def test_the_variation_is_laid_on_the_axes_that_cause_it(self):
        # Collections are garbage over eden, so on a log scale two axes of equal span share it equally.
        axes = ["--vary", "Xmn=4m..32m:x2", "--vary", "size=1m..8m:x2", "--vary", "SoftRefLRUPolicyMSPerMB=1,1000"]
        shares = self.answer("sweep", self.write(GARBAGE), "-Xms256m", "-XX:SurvivorRatio=8", *axes)
        shares = shares["sensitivity"]["young_gcs"]["shares"]
        self.assertAlmostEqual(shares["Xmn"], 0.5, delta=0.1)
        self.assertAlmostEqual(shares["size"], 0.5, delta=0.1)
        self.assertAlmostEqual(shares["SoftRefLRUPolicyMSPerMB"], 0, delta=0.001)

    def test_the_cliff_is_the_smallest_cap_above_the_peak(self):
        peak = self.answer("run", self.write(CLASSES))["metrics"]["metaspace_peak_committed"]
        cliff = self.answer("sweep", "s.json", "--vary", "MaxMetaspaceSize=16m..96m:+8m")["cliffs"][0]
        self.assertEqual((cliff["metric"], cliff["outcome"]), ("survival", "oom_metaspace"))
        self.assertTrue(cliff["bad"] < peak <= cliff["good"] == cliff["bad"] + (8 << 20), (cliff, peak))

    def test_progress_is_shown_on_a_terminal_only(self):
        terminal, line = pty.openpty()
        self.addCleanup(os.close, terminal)
        call = [JVMSIM, "sweep", "service", "--vary", "seed=1..5000:+1"]
        with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=line) as sweep:
            os.close(line)
            shown = b""
            while b"points" not in shown:
                shown += os.read(terminal, 1000)
            sweep.kill()
        self.assertIn(b"of 5,000 points", shown)
        piped = subprocess.run([*call[:-1], "seed=1..12"], capture_output=True, check=True)
        self.assertEqual(piped.stderr, b"")


class Files(InFolder):
    def whole(self):
        self.jvmsim("sweep", self.write(GARBAGE), *GRID, "--csv", "whole.csv")
        return (self.folder / "whole.csv").read_bytes()

    def test_a_killed_sweep_keeps_its_rows_and_resumes(self):
        call = ["sweep", "service", "--duration", "5min", "--vary", "seed=1..60:+1", "--jobs", "1", "--csv"]
        self.jvmsim(*call, "whole.csv")
        whole = (self.folder / "whole.csv").read_bytes()
        for how in (signal.SIGINT, signal.SIGKILL):
            path = self.folder / f"{how.name}.csv"

            def obey_ctrl_c():
                signal.signal(signal.SIGINT, signal.SIG_DFL)

            with subprocess.Popen([JVMSIM, *call, path], stdout=subprocess.DEVNULL, preexec_fn=obey_ctrl_c) as sweep:
                while sweep.poll() is None and not (path.exists() and path.read_bytes().count(b"\n") > 3):
                    time.sleep(0.001)
                sweep.send_signal(how)
            kept = path.read_bytes()
            self.assertTrue(whole.startswith(kept) and kept.count(b"\n") > 3)
            self.jvmsim(*call, path)
            self.assertEqual(path.read_bytes(), whole)

    def test_a_rerun_runs_only_what_is_missing_and_drops_a_row_cut_short(self):
        lines = self.whole().splitlines(keepends=True)
        marked = lines[1].replace(b"completed", b"oom_heap")
        (self.folder / "part.csv").write_bytes(b"".join([lines[0], lines[9], marked, lines[4][:40]]))
        self.jvmsim("sweep", "s.json", *GRID, "--csv", "part.csv")
        self.assertEqual((self.folder / "part.csv").read_bytes(), b"".join([lines[0], marked, *lines[2:]]))

    def test_another_sweeps_file_is_left_alone(self):
        whole = self.whole()
        self.assertIn("--force", self.jvmsim("sweep", "s.json", *GRID, "--seed", "2", "--csv", "whole.csv", status=2))
        self.assertEqual((self.folder / "whole.csv").read_bytes(), whole)

    def test_gnu_parallel_spreads_the_shards_and_merge_joins_them(self):
        whole = self.whole()
        job = shlex.join([JVMSIM, "sweep", "s.json", *GRID]) + " --shard {}/5 --csv shard-{}.csv"
        environment = os.environ | {"PARALLEL_HOME": str(self.folder)}
        subprocess.run(
            ["parallel", job, ":::", *"12345"], cwd=self.folder, env=environment, capture_output=True, check=True
        )
        shards = [f"shard-{number}.csv" for number in "52413"]
        merged = self.answer("merge", *shards, "--csv", "all.csv")
        self.assertEqual((self.folder / "all.csv").read_bytes(), whole)
        self.assertEqual(merged["sensitivity"], self.answer("sweep", "s.json", *GRID)["sensitivity"])
        self.assertIn("missing", self.jvmsim("merge", *shards[1:], status=2))

    def test_the_csv_holds_what_the_json_does(self):
        self.whole()
        points = self.answer("sweep", "s.json", *GRID)["points"]
        with (self.folder / "whole.csv").open(newline="") as file:
            rows = [(int(row["Xmn"]), float(row["pause_total_s"])) for row in csv.DictReader(file)]
        self.assertEqual(rows, [(point["values"]["Xmn"], point["metrics"]["pause_total_s"]) for point in points])


if __name__ == "__main__":
    unittest.main()
