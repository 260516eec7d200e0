"""`verify`, on the JDK that is on the PATH."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

CHURN = {
    "jvm": {"jdk": 17, "flags": "-XX:+UseSerialGC -Xms128m -Xmx128m -XX:+UseStringDeduplication"},
    "classes": {"script": {"methods": 8, "code": 60, "constants": 30}},
    "activities": {
        "requests": {
            "threads": 2,
            "count": 12000,
            "rate": "6000/s",
            "arrivals": "poisson",
            "steps": [{"define": "script", "loader": "new"}, {"allocate": "32k"}, {"compute": "20us"}],
        },
        "jit": {"count": 1, "steps": [{"compile": "1k"}]},
    },
}
IDLE = {"jvm": {"jdk": 17}, "duration": "1h", "activities": {"a": {"rate": "1/s", "steps": [{"allocate": "1k"}]}}}


def processes_in(folder):
    """The command lines of the processes that work in a folder or below it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(folder):
                found.append((process / "cmdline").read_text())
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
    return condition()


class Verify(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()

    def start(self, scenario, *arguments, java="java"):
        (self.folder / "s.json").write_text(json.dumps(scenario))
        command = [os.environ["JVMSIM"], "verify", self.folder / "s.json", "--java", shutil.which(java) or java]
        environment = os.environ | {"TMPDIR": str(self.scratch)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self.enterContext(subprocess.Popen([*command, *arguments], env=environment, text=True, **pipes))

    def test_a_real_jvm_agrees_and_the_saved_costs_can_be_used(self):
        costs = self.folder / "costs.json"
        program = self.start(CHURN, "--json", "--save-costs", costs)
        output, errors = program.communicate()
        self.assertEqual(program.returncode, 0, output + errors)
        answer = json.loads(output)
        measured = answer["measured"]
        self.assertEqual(measured["iterations"], 12001)
        self.assertGreater(measured["metadata_gcs"], 1)
        self.assertGreater(measured["classes_unloaded"], 5000)
        self.assertGreater(measured["latency_p99_s"], measured["latency_mean_s"])
        self.assertIn("compile", " ".join(answer["notes"]))
        self.assertIn("UseStringDeduplication", " ".join(answer["notes"]))
        self.assertEqual(list(self.scratch.iterdir()), [])

        rerun = [os.environ["JVMSIM"], "run", self.folder / "s.json", "--cpus", str(os.cpu_count()), "--json"]
        fitted = json.loads(subprocess.check_output([*rerun, "--costs", costs], stderr=subprocess.DEVNULL))["metrics"]
        self.assertAlmostEqual(fitted["pause_total_s"] / measured["pause_total_s"], 1, delta=0.35)

    def test_a_long_scenario_is_cut_short(self):
        output, _ = self.start(IDLE, "--duration", "2s").communicate()
        self.assertRegex(output, r"elapsed +2 s")

    def test_no_jvm_outlives_an_interrupt_or_a_kill(self):
        for how in (signal.SIGINT, signal.SIGKILL):
            program = self.start(IDLE)
            self.assertTrue(wait_until(lambda: any("\0run\0" in each for each in processes_in(str(self.scratch)))))
            program.send_signal(how)
            program.communicate()
            self.assertTrue(wait_until(lambda: not processes_in(str(self.scratch))))
            if how == signal.SIGINT:
                self.assertEqual(list(self.scratch.iterdir()), [])

    def test_what_is_no_jdk_is_bad_input(self):
        for java in ("true", "/no/such/java"):
            program = self.start(IDLE, java=java)
            self.assertIn("--java", program.communicate()[1])
            self.assertEqual(program.returncode, 2)


if __name__ == "__main__":
    unittest.main()
