"""What the tests of sweep, tune and check share: an empty folder, and the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

JVMSIM = str(Path(os.environ["JVMSIM"]).resolve())


def scenario(flags, steps, jdk=8, count=1000, **rest):
    """One activity, which runs back to back on two CPUs."""
    jvm = {"jdk": jdk, "flags": flags, "cpus": 2, "memory": "8g"}
    return {"jvm": jvm, "activities": {"work": {"count": count, "steps": steps}}} | rest


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, content, name="s.json"):
        (self.folder / name).write_text(json.dumps(content), encoding="utf-8")
        return name

    def jvmsim(self, *words, status=0):
        """Its output, or for bad input its complaint."""
        done = subprocess.run(
            [JVMSIM, *words], cwd=self.folder, capture_output=True, encoding="utf-8", timeout=600, check=False
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status == 2 else done.stdout

    def answer(self, *words, status=0):
        return json.loads(self.jvmsim(*words, "--json", status=status))
