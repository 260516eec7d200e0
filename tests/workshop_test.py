"""The lessons, the student's check, and the exported course."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from whatif_support import JVMSIM, InFolder, scenario

LESSONS = Path(__file__).parent.parent / "scenarios/workshop"
NAMES = sorted(path.stem for path in LESSONS.glob("*.json"))


def attempts(name):
    notes = (LESSONS / "trainer" / f"{name}.md").read_text()
    return [(kind == "Fix", words.split()) for kind, words in re.findall(r"^- (Fix|Miss) `(.*?)`", notes, re.MULTILINE)]


class Lessons(InFolder):
    def test_each_starts_broken_and_only_its_fixes_pass(self):
        self.assertGreaterEqual(len(NAMES), 8)
        for name in NAMES:
            self.assertGreater(self.answer("run", name)["metrics"]["elapsed_s"], 60, "no symptoms to look at")
            self.assertEqual({fixes for fixes, _ in attempts(name)}, {True, False})
            for fixes, words in [(False, []), *attempts(name)]:
                with self.subTest(name, words=words):
                    self.jvmsim("check", name, *words, status=0 if fixes else 1)

    def test_the_commands_in_the_handouts_work(self):
        (self.folder / "jvmsim").symlink_to(JVMSIM)
        for name in NAMES:
            handout = self.jvmsim("workshop", name)
            script = "".join(re.findall(r"```sh\n(.*?)```", handout, re.DOTALL))
            self.assertIn("jvmsim ", script)
            done = subprocess.run(
                ["sh", "-ec", 'PATH="$PWD:$PATH"\n' + script],
                cwd=self.folder,
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(done.returncode, 0, name + done.stderr)


class Check(InFolder):
    def test_only_flags_and_permitted_parameters_are_taken(self):
        for words, cause in [
            ("03-high-water-mark --duration 1s", "own JDK, machine and workload"),
            ("07-loader-lock --jdk 21", "own JDK, machine and workload"),
            ("01-generations -Xmx8g", "MaxHeapSize"),
            ("01-generations -XX:+UseG1GC", "the collector"),
            ("01-generations --set rate=1", "flags alone"),
            ("07-loader-lock --set threads=1", "50 or 200 or 1000"),
        ]:
            self.assertIn(cause, self.jvmsim("check", *words.split(), status=2))

    def test_editing_the_copy_changes_nothing(self):
        easy = scenario("", [{"compute": "1us"}], lesson={"goal": ["full_gcs == 0"]})
        self.jvmsim("check", self.write(easy, "03-high-water-mark.json"), status=1)

    def test_a_trainers_own_lesson(self):
        own = scenario("", [{"system_gc": True}], count=3, lesson={"goal": ["full_gcs == 0"]})
        self.jvmsim("check", self.write(own), status=1)
        self.jvmsim("check", "s.json", "-XX:+DisableExplicitGC")
        own["lesson"]["fixed"] = ["MaxHeapSise"]
        self.assertIn('"MaxHeapSize"', self.jvmsim("check", self.write(own), status=2))


class Export(InFolder):
    def test_only_the_trainer_gets_solutions_and_nothing_is_overwritten(self):
        self.jvmsim("workshop", "-o", "course")
        course = self.folder / "course"
        students = "".join(path.read_text() for path in (course / "students").iterdir())
        for name in NAMES:
            notes = (course / "trainer" / f"{name}.md").read_text()
            self.assertIn("holds: ", notes)
            self.assertIn("fails: ", notes)
            for fixes, words in attempts(name):
                self.assertIn(" ".join(words), notes)
                if fixes:
                    self.assertNotIn(" ".join(words), students)
        for page in course.glob("*/*.md"):
            for link in re.findall(r"\]\((.*?)\)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), link)
        self.assertEqual(len(json.loads(self.jvmsim("workshop", "--json"))["lessons"]), len(NAMES))

        (course / "trainer/README.md").write_text("mine")
        self.assertIn("--force", self.jvmsim("workshop", "-o", "course", status=2))
        self.assertEqual((course / "trainer/README.md").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
