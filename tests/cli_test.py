"""Does the program behave at its edges: pasted input, limits, runs without end, full disks, terminals and shells?"""

import json
import os
import pty
import resource
import subprocess
import unittest

from whatif_support import JVMSIM, InFolder

QUICK = ["service", "--duration", "1min"]


def scenario(steps, top=None, **activity):
    activities = {"a": {"steps": steps, **activity}}
    return json.dumps({"jvm": {"jdk": 8}, "duration": "10s", "activities": activities} | (top or {}))


class Program(InFolder):
    def jvmsim(self, *words, status=0, stdout=subprocess.PIPE, **options):
        done = subprocess.run(
            [JVMSIM, *words], cwd=self.folder, stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=300, **options
        )
        self.assertEqual(done.returncode, status, done.stderr[:1000])
        return done

    def refusal(self, text, *words):
        message = self.jvmsim("run", "-", *words, input=text, status=2).stderr
        self.assertLess(len(message), 1500)
        return message


class Input(Program):
    def test_pasted_flags_give_the_clean_result(self):
        def heap(*words):
            answer = json.loads(self.jvmsim("flags", "--jdk", "17", "--json", *words).stdout)
            return answer["values"]["MaxHeapSize"], answer["collector"]

        for pasted in [
            "\u2013Xmx3g \u2014XX:+UseSerialGC",
            "-Xmx3g \\\r\n  -XX:+UseSerialGC",
            "export JAVA_OPTS=\u2018-Xmx3g\u200b -XX\uff1a\uff0bUseSerialGC\u2019",
            "/usr/bin/java -Xmx3g -cp a.jar -XX:+UseSerialGC com.Main -Xmx1g",
        ]:
            self.assertEqual(heap("--flags", pasted), (3 << 30, "serial"), pasted)
        self.assertEqual(heap("\u2013Xmx3g", "-XX:+UseSerialGC"), (3 << 30, "serial"))
        self.jvmsim("flags", "--jdk", "17", "-Xmx3GB", status=1)

    def test_flags_may_be_continued_inside_a_file(self):
        text = scenario([{"sleep": "1s"}], {"jvm": {"jdk": 8, "flags": "-Xmx3g @ -XX:+UseG1GC"}})
        done = self.jvmsim("run", "-", "--json", input=text.replace("@", "\\ \r\n\t"))
        self.assertEqual(json.loads(done.stdout)["collector"], "g1")
        self.assertIn("end the line with a backslash", self.refusal(text.replace("@", "\n")))
        self.assertIn("straight double quotes", self.refusal(text.replace('"jvm"', "\u201cjvm\u201d")))

    def test_input_past_a_limit_is_refused_by_name(self):
        nap = [{"sleep": "1s"}]
        nested = nap
        for _ in range(40):
            nested = [{"invoke": "m", "steps": nested}]
        for text, cause in [
            (" " * (5 << 20), "at most 4 MB"),
            ("[" * 100_000, "nested more than 100"),
            (json.dumps([0] * 200_001), "200,000 values"),
            (scenario(nap, {"x" * 1_000_000: 1}), "over 600 characters"),
            (scenario(nap, {"title": "x" * 1_000_000}), "longer than 32 KB"),
            (scenario(nap, {"jvm": {"jdk": 8, "flags": ["-Xmx1g" * 9000] * 20}}), "longer than 512 KB"),
            (scenario(nap, {"jvm": {"jdk": 8, "flags": "OPT=" * 100_000}}), "sets a variable to another"),
            (scenario(nap, {"variants": {str(name): {} for name in range(257)}}), "256 variants"),
            (scenario(nap * 2001), "2,000 steps"),
            (scenario(nested, {"methods": {"m": {}}}), "32 deep"),
            (scenario(nap, threads=100_001), "the limit is 100,000"),
            (scenario(nap, {"baseline": {"classes": 10**9}}), "the limit is 100,000,000"),
            (scenario(nap, {"duration": "4000d"}), "ten years"),
            (scenario([{"allocate": "1" + ",000" * 5000}]), "too long for a quantity"),
        ]:
            self.assertIn(cause, self.refusal(text))
        self.assertIn("--memory: ", self.refusal(scenario(nap), "--memory", "1e30"))


class Progress(Program):
    def test_a_run_that_cannot_move_is_refused(self):
        for steps in [[], [{"sleep": "0s"}], [{"allocate": "1k", "chance": 0}]]:
            self.assertIn("no step takes any time", self.refusal(scenario(steps), "--exact"))
        endless = scenario([{"sleep": "1d"}], {"duration": "${d}", "parameters": {"d": None}}, count=10**9)
        self.assertIn("not reached in ten years", self.refusal(endless))

    def test_work_that_never_comes_is_warned_of(self):
        for activity, cause in [({"rate": "0/s"}, "no iteration is due"), ({"start": "1h"}, "starts at 60 min")]:
            self.assertIn(cause, self.jvmsim("run", "-", input=scenario([{"sleep": "1s"}], **activity)).stderr)

    def test_a_run_of_years_is_given_up(self):
        years = scenario([{"compute": "1us"}], {"duration": "3650d"})
        self.assertRegex(self.refusal(years, "--exact"), "too long to compute.*Leave out --exact")
        self.jvmsim("run", "-", input=years)
        calls = scenario([{"invoke": "m", "count": 10**12, "steps": [{"sleep": "1ns"}]}], {"methods": {"m": {}}})
        self.assertRegex(self.refusal(calls, "--duration", "1d", "--time-limit", "100ms"), "no progress|too long")


class Output(Program):
    def test_a_full_disk_or_a_closed_pipe_is_an_error(self):
        closed, pipe = os.pipe()
        os.close(closed)
        with open("/dev/full", "w") as full, open(pipe, "w") as broken:
            for words in [["run", *QUICK], ["sweep", *QUICK, "--vary", "Xmx=2g,3g"], ["list", "--json"], ["--help"]]:
                self.assertIn("No space left", self.jvmsim(*words, stdout=full, status=2).stderr)
                self.assertIn("Broken pipe", self.jvmsim(*words, stdout=broken, status=2).stderr)

    def test_a_file_that_does_not_fit_leaves_the_old_one(self):
        def with_a_quota():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

        for *words, name in [
            ["run", *QUICK, "--html", "a.html"],
            ["run", *QUICK, "--csv", "a.csv"],
            ["run", *QUICK, "--gc-log", "a.log"],
            ["check", *QUICK, "--junit", "a.xml"],
            ["new", "service", "--force", "-o", "a.json"],
        ]:
            old = self.folder / name
            content = "" if name == "a.log" else "old"
            old.write_text(content)
            self.assertIn(f"cannot write {name}", self.jvmsim(*words, name, status=2, preexec_fn=with_a_quota).stderr)
            self.assertEqual([(file, file.read_text()) for file in self.folder.iterdir()], [(old, content)])
            old.unlink()

    def test_a_private_file_stays_private(self):
        report = self.folder / "a.csv"
        report.touch(0o600)
        self.jvmsim("run", *QUICK, "--csv", "a.csv")
        self.assertEqual(report.stat().st_mode & 0o777, 0o600)

    def test_a_terminal_gets_no_escape_sequence(self):
        screen, terminal = pty.openpty()
        words = [JVMSIM, "tune", *QUICK, "--goal", "least pause_total_s", "--vary", "Xmn", "--max-runs", "40"]
        shown = b""
        with subprocess.Popen(words, stdout=terminal, stderr=terminal), open(screen, "rb", 0) as stream:
            os.close(terminal)
            with self.assertRaises(OSError):
                while True:
                    shown += stream.read(4096)
        self.assertRegex(shown, b"\r[^\n]")
        self.assertNotIn(b"\x1b", shown)


class Help(Program):
    def offers(self, line):
        return self.jvmsim("completion", f"--after=jvmsim {line}").stdout.split()

    def test_every_command_has_help_with_an_example(self):
        self.assertRegex(self.jvmsim("--version").stdout, r"^jvmsim \d+\.\d+\.\d+\n$")
        overview = self.jvmsim("help").stdout
        for command in (word for word in self.offers("") if word[0] != "-"):
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Example: jvmsim {command}", self.jvmsim("help", command).stdout)

    def test_completion_knows_commands_scenarios_and_flags(self):
        self.jvmsim("new", "service", "-o", "serving.json")
        self.assertEqual(self.offers("compa"), ["compare"])
        self.assertEqual(self.offers("run --jdk 8 servi"), ["service", "serving.json"])
        self.assertEqual(self.offers("run serving.json --variant "), ["base", "busy", "g1"])
        self.assertEqual(self.offers("run service --set "), ["rate="])
        self.assertEqual(self.offers("run service --dur"), ["--duration"])
        self.assertEqual(self.offers("run service -XX:+UseG"), ["-XX:+UseG1GC", "-XX:+UseGCOverheadLimit"])
        self.assertEqual(self.offers("run service --html "), [])
        self.assertEqual(self.offers("run nothing --variant "), [])

    def test_bash_completes_after_a_colon(self):
        script = """source <("$0" completion bash); COMP_LINE="jvmsim run service -XX:MaxMetaspaceS"
            COMP_POINT=${#COMP_LINE}; _jvmsim "$0" MaxMetaspaceS; echo "${COMPREPLY[@]}" """
        self.assertEqual(subprocess.check_output(["bash", "-c", script, JVMSIM], text=True), "MaxMetaspaceSize=\n")


if __name__ == "__main__":
    unittest.main()
